// A task: the pack that an agent would get, why each item is there, and where the tokens went.
import { unlessRefused } from "../../lib/api.js";
import { counted, h } from "../../lib/dom.js";
import { bar, breakable, costs, emptyState, notice, prose, tag } from "../../lib/parts.js";
import { breadcrumbs, codeLink, hrefTo, hrefToCode, itemCard, pathOf } from "../links.js";
import { linesOf, sourceView } from "../source.js";
import { usesCard } from "./uses.js";

/** @import { Row } from "../source.js" */
/** @import { Item, Pack, Passage, Question, View } from "../types.js" */

/** An item that is longer has its lines coloured one by one. */
const WHOLE_LINES_MAX = 1500;

/** @param {Item} item */
export function hrefToItem(item) {
  return item.label ? hrefToCode(pathOf(item), item.lines[0]) : hrefTo("name", pathOf(item), item.lines[0]);
}

/**
 * With its place, if another of the items has the same name.
 * @param {Item} item
 * @param {Item[]} items
 */
function nameOf(item, items) {
  if (!item.label) return pathOf(item);
  const isShared = items.some((other) => other !== item && other.label === item.label);
  return isShared ? `${item.label} in ${pathOf(item)}:${item.lines[0]}` : item.label;
}

/**
 * @param {Item} item
 * @returns {Row[]}
 */
export function numberedRows(item) {
  return linesOf(item.code.text)
    .slice(1)
    .map((row) => {
      const [, number, text] = /^(\d+)(?: |$)(.*)$/s.exec(row) ?? [];
      return number ? { line: Number(number), text } : { text: row === "..." ? "⋯" : row, look: "note" };
    });
}

/** @param {Item} item its excerpt may start with the comment above it */
function firstLine(item) {
  return Math.min(item.lines[0], numberedRows(item)[0]?.line ?? Infinity);
}

/**
 * Gives each item that is shown its `whole`.
 * @param {Question} question
 * @param {Pack} pack
 */
export async function addWholes({ post }, pack) {
  const items = pack.items.filter(({ included, lines }) => included && lines[1] - lines[0] < WHOLE_LINES_MAX);
  const targets = items.map((item) => `${pathOf(item)}:${firstLine(item)}-${item.lines[1]}`);
  /** @type {{ results: (Passage & { target: string })[] } | undefined} */
  const reply = targets.length ? await unlessRefused(post("/api/read", { targets })) : undefined;
  items.forEach((item, index) => (item.whole = reply?.results.find(({ target }) => target === targets[index])));
}

/** @param {Item} item */
function relatedList(item) {
  const rows = (item.related ?? []).map((link) =>
    h(
      "li",
      {},
      h("span", {}, link.certain ? link.relation : `maybe ${link.relation}`),
      codeLink(link.label, pathOf(link), link.line),
    ),
  );
  if (item.unlisted_callers) {
    const href = hrefTo("impact", `${pathOf(item)}:${item.lines[0]}`);
    const link = h("a", { href }, counted(item.unlisted_callers, "caller"));
    rows.push(h("li", {}, h("span", {}, "not shown"), link));
  }
  return rows.length > 0 && h("ul", { class: "related" }, rows);
}

/** @param {Item} item */
function packItem(item) {
  const score = `${Math.round(100 * item.relative_score)}% of the best score`;
  const reasons = [tag(item.why, "good"), tag(score), item.cut_by_budget && tag("cut by the budget", "warn")];
  return itemCard(
    h("a", { href: hrefToItem(item) }, item.label || item.kind),
    [breadcrumbs(pathOf(item), item.lines[0]), h("p", { class: "chips" }, reasons)],
    sourceView(pathOf(item), numberedRows(item), { whole: item.whole }),
    relatedList(item),
  );
}

/** @param {Pack} pack */
function spending({ pack, uses, items }) {
  const shown = items.filter((item) => item.included);
  /** @type {{ name: string, tokens: number, href?: string }[]} */
  const rows = shown.map((item) => ({ name: nameOf(item, items), tokens: item.code.tokens, href: hrefToItem(item) }));
  rows.push({ name: "callers and callees", tokens: shown.reduce((sum, item) => sum + item.links.tokens, 0) });
  rows.push({ name: "uses", tokens: uses.tokens });
  rows.push({ name: "notes and spacing", tokens: rows.reduce((rest, row) => rest - row.tokens, pack.tokens) });
  return costs(
    "Where the tokens went",
    rows.filter((row) => row.tokens !== 0),
  );
}

/** @param {Item[]} items */
export function leftOut(items) {
  const rows = items
    .filter((item) => !item.included && !item.covered)
    .map((item) =>
      h(
        "li",
        {},
        h("a", { href: hrefToItem(item), title: pathOf(item) }, h("code", {}, breakable(nameOf(item, items)))),
        h("span", { class: "muted" }, item.cut_by_budget ? "no room" : "weaker"),
        bar(item.relative_score),
      ),
    );
  const list = h("ol", { "aria-label": "Left out" }, rows);
  return rows.length > 0 && h("div", { class: "card ranking" }, h("h2", {}, "Left out"), list);
}

/** @type {View<Pack>} */
export const taskView = {
  title: "Task",
  noun: "a task",
  command: "winnow context",
  budget: 3000,
  placeholder: "Some words, or a pasted traceback",
  async load(question) {
    const reply = await question.post("/api/pack", { query: question.text, budget: question.budget });
    await addWholes(question, reply);
    return { reply, cost: reply.pack };
  },
  draw(reply) {
    const { items, uses, match, advice } = reply;
    if (!items.length && !uses.text) return [emptyState("No match", prose(advice))];
    const shown = items.filter((item) => item.included);
    return [
      match === "weak" && notice("warning", "Weak match", [advice]),
      h(
        "div",
        { class: "with-aside" },
        h("div", { class: "stack" }, shown.map(packItem), uses.text && usesCard(uses.text)),
        h("div", { class: "stack" }, spending(reply), leftOut(items)),
      ),
    ];
  },
};
