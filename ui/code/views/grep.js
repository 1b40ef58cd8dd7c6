// A pattern: its matches, by file.
import { counted, h, separated } from "../../lib/dom.js";
import { emptyState, notice, tag } from "../../lib/parts.js";
import { foldedList } from "../edges.js";
import { patternOf } from "../guess.js";
import { breadcrumbs, codeLink, itemCard, pathOf } from "../links.js";
import { sourceView } from "../source.js";
import { costOf } from "./cost.js";

/** @import { Located, View } from "../types.js" */
/** @typedef {Located & { count: number, secret?: boolean }} File */
/**
 * @typedef {object} Found
 * @property {ReturnType<typeof patternOf>} asked
 * @property {number} total
 * @property {number} total_files
 * @property {(Located & { line: number, text: string })[]} matches
 * @property {File[]} files
 * @property {{ path: string, reason: string }[]} not_searched
 */

/** JSON costs some times what the text does, and a person skims more than an agent should read. */
const JSON_BUDGET_FACTOR = 10;

/**
 * Only plain words are marked. The browser's expressions are not PCRE2's, and have no limit on their time.
 * @param {Found["asked"]} asked
 */
function marker({ pattern, fixed_strings }) {
  const isWords = /^(?:[^\\^$.*+?()[\]{}]|\\\W)+$/.test(pattern);
  if (fixed_strings) return new RegExp(pattern.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "g");
  return isWords ? new RegExp(pattern, "g") : undefined;
}

/**
 * @param {File} file
 * @param {Found} found
 */
function fileCard(file, { matches, asked }) {
  const path = pathOf(file);
  const match = marker(asked);
  const rows = matches
    .filter((other) => pathOf(other) === path)
    .map(({ line, text }) => ({ line, text: text.trim(), match }));
  const count = `${rows.length < file.count ? `${separated(rows.length)} of ` : ""}${counted(file.count, "match", "matches")}`;
  return (
    rows.length > 0 && itemCard(breadcrumbs(path), [h("p", {}, tag(count))], sourceView(path, rows, { areHits: true }))
  );
}

/** @param {File} file */
function fileRow(file) {
  if (file.secret) return h("span", {}, `${file.path} (${separated(file.count)}, not shown: it may hold secrets)`);
  const link = codeLink("", pathOf(file));
  link.classList.add("with-count");
  link.append(h("span", {}, separated(file.count)));
  return link;
}

/** @type {View<Found>} */
export const patternView = {
  title: "Pattern",
  noun: "a pattern",
  command: "winnow grep",
  budget: 700,
  placeholder: 'A regular expression, or "plain text" in quotes',
  async load(question) {
    const asked = patternOf(question.text);
    const search = () => question.post("/api/grep", { ...asked, budget: question.budget * JSON_BUDGET_FACTOR });
    let found = await search().catch((error) => {
      if (!question.isGuess || asked.fixed_strings || error.cause !== 400) throw error;
    });
    // Code as it is written, such as send(blob), is seldom meant as an expression.
    if (question.isGuess && !asked.fixed_strings && !found?.total) {
      asked.fixed_strings = true;
      found = await search();
    }
    return { reply: { ...found, asked }, cost: await costOf(question, "/api/grep", asked) };
  },
  draw(found) {
    const { total, total_files, matches, files, not_searched } = found;
    const skipped = not_searched.map(({ path, reason }) => `${path}: ${reason}`);
    const warning = skipped.length > 0 && notice("warning", "Not searched", skipped);
    if (!total) return [emptyState("No match", "Letter case counts, unless a pattern starts with (?i)."), warning];
    const summary = `${counted(total, "match", "matches")} in ${counted(total_files, "file")}`;
    const advice = matches.length < total && `; ${separated(matches.length)} shown. A higher budget shows more.`;
    const cards = files.map((file) => fileCard(file, found));
    return [
      h("p", { class: "muted" }, summary, advice),
      h(
        "div",
        { class: "with-aside" },
        h("div", { class: "stack" }, cards),
        h("div", { class: "stack" }, foldedList("Files", files.map(fileRow))),
      ),
      warning,
    ];
  },
};
