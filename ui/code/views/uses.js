// The part of a pack that lists the uses of a setting, a column or a URL. It comes only as text, in grep's form.
import { h } from "../../lib/dom.js";
import { breadcrumbs, codeLink, itemCard } from "../links.js";
import { linesOf, sourceView } from "../source.js";

/** @import { Row } from "../source.js" */
/** @typedef {{ path: string, count: string, rows: Row[], folded: HTMLElement[] }} File */

const MATCH = /^(\d+)(?:-\d+)?:(.*)$/s;
const HOLDER = /^in .* \d+-\d+$/;
const FOLDED = /^(?:also )?at (.*\d)$/;
const FOLDED_PLACE = /^(?:(.*):)?(\d+)(?: \+\d+)?$/;
const TOTALS = /^(\d+ match(es)?\b|No match\b|not searched\b)/i;
const HEADING = /^(?:in the path of )?(.*?)( \(\d+[^()]*\))?$/s;

/**
 * @param {File} file
 * @param {string} line
 * @returns {boolean} whether the line is about that file
 */
function addLine(file, line) {
  const [, number, text] = MATCH.exec(line) ?? [];
  const places = FOLDED.exec(line)?.[1].split(", ") ?? [];
  if (number) file.rows.push({ line: Number(number), text });
  else if (HOLDER.test(line)) file.rows.push({ text: line, look: "note" });
  else if (!places.length) return false;
  for (const place of places) {
    const [, label = "", at] = FOLDED_PLACE.exec(place) ?? [];
    if (at) file.folded.push(h("li", {}, h("span", {}, "at"), codeLink(label, file.path, Number(at))));
  }
  return true;
}

/** @param {File} file */
function fileParts({ path, count, rows, folded }) {
  return [
    h("h3", { class: "part" }, breadcrumbs(path), h("span", { class: "muted" }, count)),
    sourceView(path, rows, { areHits: true }),
    folded.length > 0 && h("ul", { class: "related" }, folded),
  ];
}

/** @param {string} text */
export function usesCard(text) {
  const [title, ...lines] = linesOf(text);
  /** @type {File[]} */
  const files = [];
  const notes = [];
  for (const line of lines.filter(Boolean)) {
    if (notes.length || TOTALS.test(line)) {
      notes.push(h("p", { class: "part muted" }, line.replace("--budget", "the budget")));
    } else if (!files.length || !addLine(files[files.length - 1], line)) {
      const [, path, count = ""] = HEADING.exec(line) ?? [];
      files.push({ path, count, rows: [], folded: [] });
    }
  }
  return itemCard(title.replace("## u", "U"), [], files.flatMap(fileParts), notes);
}
