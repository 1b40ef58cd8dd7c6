// A review: the diff, by the definitions that it changes, and the code that calls or tests them.
import { h, separated } from "../../lib/dom.js";
import { emptyState, notice, prose, tag } from "../../lib/parts.js";
import { breadcrumbs, codeLink, itemCard, linkList } from "../links.js";
import { linesOf, sourceView } from "../source.js";
import { addWholes, hrefToItem, leftOut, numberedRows } from "./pack.js";

/** @import { Row } from "../source.js" */
/** @import { ChangedFile, Item, Pack, View } from "../types.js" */

/** @param {Item} item */
function isChange({ why }) {
  return why === "changed" || why === "removed";
}

/**
 * Only the lines that the file has now get a number.
 * @param {Item} item
 */
function diffRows(item) {
  /** @type {Row[]} */
  const rows = [];
  let line = item.lines[0];
  for (const row of linesOf(item.code.text).slice(1)) {
    const text = row.slice(1);
    if (row.startsWith("@@ ")) line = Number(row.slice("@@ ".length));
    if (row.startsWith("@@ ") || row === "...") rows.push({ text: "⋯", look: "note" });
    else if (row.startsWith("-")) rows.push({ text, look: "removed" });
    else rows.push({ text, line: line++, look: row.startsWith("+") ? "added" : undefined });
  }
  return rows;
}

/** @param {ChangedFile} file */
function tally({ added, removed }) {
  return [added > 0 && tag(`+${separated(added)}`, "good"), removed > 0 && tag(`−${separated(removed)}`, "bad")];
}

/** @param {Item} item */
function section(item) {
  const name = item.why === "removed" ? item.label : h("a", { href: hrefToItem(item) }, item.label);
  const tags = [
    item.why !== "changed" && tag(item.why, "warn"),
    item.cut_by_budget && tag("cut by the budget", "warn"),
  ];
  return [
    item.label && h("h3", { class: "part" }, name, tags),
    sourceView(item.path, isChange(item) ? diffRows(item) : numberedRows(item), { whole: item.whole }),
  ];
}

/**
 * @param {string} path
 * @param {Item[]} items
 * @param {ChangedFile} [file]
 */
function fileCard(path, items, file) {
  const tags = file ? [file.status !== "modified" && tag(file.status), ...tally(file)] : [tag("not changed")];
  return itemCard(
    file?.status === "deleted" ? path : breadcrumbs(path),
    [h("p", { class: "chips" }, tags)],
    file?.notes?.map((note) => h("p", { class: "part muted" }, prose(note))),
    items.filter((item) => item.path === path).flatMap(section),
  );
}

/** @type {View<Pack>} */
export const reviewView = {
  title: "Review",
  noun: "a review",
  command: "winnow context --diff",
  budget: 6000,
  placeholder: "The revision to compare with; HEAD if empty",
  takesNothing: true,
  async load(question) {
    const reply = await question.post("/api/pack", { query: question.text, diff: true, budget: question.budget });
    await addWholes(question, reply);
    return { reply, cost: reply.pack };
  },
  draw({ items, files = [], advice }) {
    if (!files.length && !items.length) {
      return [emptyState("No changes", "To review more, type a revision such as HEAD~1 or main.")];
    }
    const shown = items.filter((item) => item.included);
    const changed = new Map(files.map((file) => [file.path, file]));
    const paths = new Set([...shown, ...files.filter((file) => file.notes)].map(({ path }) => path));
    const cards = [...paths].map((path) => fileCard(path, shown, changed.get(path)));
    const list = files.map((file) => [file.status === "deleted" ? file.path : codeLink("", file.path), ...tally(file)]);
    return [
      advice && notice("warning", "Take note", [advice]),
      h(
        "div",
        { class: "with-aside" },
        h("div", { class: "stack" }, cards),
        h("div", { class: "stack" }, linkList("Changed files", list), leftOut(items)),
      ),
    ];
  },
};
