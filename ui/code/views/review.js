// A review: the diff, by the definitions that it changes, and the code that calls or tests them.
import { counted, h, separated } from "../../lib/dom.js";
import { code, emptyState, notice, prose, tag } from "../../lib/parts.js";
import { breadcrumbs, codeLink, hrefToCode, hrefToReview, itemCard, linkList } from "../links.js";
import { linesOf, sourceView } from "../source.js";
import { addWholes, hrefToItem, leftOut, numberedRows } from "./pack.js";

/** @import { Row } from "../source.js" */
/** @import { ChangedFile, Item, Pack, View } from "../types.js" */
/** @typedef {Pack & { revision: string, onlyPath: string }} Review */

const CUT_FILES_MAX = 8;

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

/**
 * What did not fit, each with the way to see it.
 * @param {Review} review
 */
function omissions({ items, files = [], unlisted_callers: callers, revision, onlyPath }) {
  const cut = items.filter((item) => item.cut_by_budget);
  const paths = [...new Set(cut.filter(isChange).map((item) => item.path))];
  const lines = paths.slice(0, CUT_FILES_MAX).map((path) => {
    const file = files.find((other) => other.path === path);
    const size = file ? `the ${counted(file.added + file.removed, "changed line")}` : "the changes";
    const alone = h("a", { href: hrefToReview(revision, path) }, "Review it alone");
    const whole = file?.status !== "deleted" && h("a", { href: hrefToCode(path) }, "Open the file");
    return [`No room for all of ${size} in `, code(path), ". ", onlyPath ? whole : alone];
  });
  const more = paths.length - lines.length;
  const uses = cut.filter((item) => item.why === "uses removed code").length;
  if (more) lines.push([`No room for all of ${counted(more, "more file")}.`]);
  if (uses) lines.push([`No room for the uses of removed code in ${counted(uses, "place")}.`]);
  if (lines.length) lines.push(["A higher budget shows more."]);
  if (callers)
    lines.push([`Callers and tests not shown: at least ${separated(callers)}. A definition's Impact lists its own.`]);
  return lines;
}

/** @type {View<Review>} */
export const reviewView = {
  title: "Review",
  noun: "a review",
  command: "winnow context --diff",
  budget: 6000,
  placeholder: "The revision to compare with; HEAD if empty",
  takesNothing: true,
  async load(question) {
    const { text, path, budget } = question;
    const reply = await question.post("/api/pack", { query: text, diff: true, budget, path: path ? [path] : [] });
    await addWholes(question, reply);
    return { reply: { ...reply, revision: text, onlyPath: path }, cost: reply.pack };
  },
  draw(review) {
    const { items, files = [], notes = [], revision, onlyPath } = review;
    const everyFile = h("a", { href: hrefToReview(revision) }, "Review every file");
    const scope = onlyPath && h("p", { class: "muted" }, "Only ", code(onlyPath), ". ", everyFile);
    const remarks = [...notes, ...omissions(review)];
    if (!files.length && !items.length) {
      return [scope, emptyState("No changes", "To review more, type a revision such as HEAD~1 or main.")];
    }
    const shown = items.filter((item) => item.included);
    const changed = new Map(files.map((file) => [file.path, file]));
    const paths = new Set([...shown, ...files.filter((file) => file.notes)].map(({ path }) => path));
    const cards = [...paths].map((path) => fileCard(path, shown, changed.get(path)));
    const list = files.map((file) => [file.status === "deleted" ? file.path : codeLink("", file.path), ...tally(file)]);
    return [
      scope,
      remarks.length > 0 && notice("warning", "Take note", remarks),
      h(
        "div",
        { class: "with-aside" },
        h("div", { class: "stack" }, cards),
        h("div", { class: "stack" }, linkList("Changed files", list), leftOut(items)),
      ),
    ];
  },
};
