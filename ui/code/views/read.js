// A name or a place: that code, beside what leads to it and what it leads to.
import { unlessRefused } from "../../lib/api.js";
import { counted, h, separated } from "../../lib/dom.js";
import { emptyState, prose } from "../../lib/parts.js";
import { edgeLists } from "../edges.js";
import { breadcrumbs, codeLink, dataLink, hrefTo, itemCard, linkList, otherViews, pathOf, targetOf } from "../links.js";
import { linesOf, sourceView } from "../source.js";
import { costOf } from "./cost.js";

/** @import { Row } from "../source.js" */
/** @import { Neighbour, Neighbours, Passage, Place, Question, View } from "../types.js" */
/** @typedef {{ results: Passage[], neighbours?: Neighbours, marked: number }} Reading */

/** The rest of a longer file is a link. */
const LINES_MAX = 4000;
const EDGES_MAX = 300;
const DATA_FILE = /\.(csv|tsv|json|jsonl|ndjson|ya?ml)$/i;

/** @param {Passage} passage */
function hasCode({ text }) {
  return text !== undefined;
}

/**
 * For each line, the names on it whose definitions are known.
 * @param {Neighbour[]} outgoing
 */
function targetsByLine(outgoing) {
  /** @type {Map<number, Map<string, string>>} */
  const lines = new Map();
  for (const { edge, node } of outgoing.filter((neighbour) => neighbour.edge.certain)) {
    const targets = lines.get(edge.line) ?? new Map();
    lines.set(edge.line, targets.set(edge.detail, hrefTo("name", targetOf(node))));
  }
  return lines;
}

/**
 * Only what the index knows has an impact or a trace.
 * @param {Passage} passage
 * @param {Reading} reading
 */
function actions(passage, { results, neighbours }) {
  const path = pathOf(passage);
  if (DATA_FILE.test(path) && !passage.name && !passage.package) return dataLink(path);
  if (neighbours?.node) return otherViews(targetOf(neighbours.node), "name");
  return results.length > 1 && otherViews(`${path}:${passage.start_line}`, "name");
}

/**
 * @param {Passage} passage
 * @param {Reading} reading
 */
function passageCard(passage, reading) {
  const { neighbours, marked } = reading;
  const { name, start_line: start, end_line: end, note } = passage;
  const path = pathOf(passage);
  const targets = targetsByLine(neighbours?.outgoing ?? []);
  const lines = linesOf(passage.text).slice(0, LINES_MAX);
  /** @type {Row[]} */
  const rows = lines.map((text, index) => {
    const line = start + index;
    return { text, line, targets: targets.get(line), look: line === marked ? "marked" : undefined };
  });
  const next = start + LINES_MAX;
  const rest = h("a", { href: hrefTo("name", `${path}:${next}-${end}`) }, `Go on from line ${separated(next)}`);
  return itemCard(
    name || path.split("/").at(-1),
    [breadcrumbs(path, marked || start), actions(passage, reading)],
    note && h("p", { class: "part muted" }, prose(note)),
    sourceView(path, rows, { whole: { ...passage, text: lines.join("\n") } }),
    next <= end && h("p", { class: "part" }, rest),
  );
}

/** @param {Place} place */
function placeLink(place) {
  return codeLink(place.name, pathOf(place), place.start_line);
}

/** @param {Place[]} places that were perhaps meant by a name that nothing has */
export function nearestNames(places) {
  return linkList("The nearest names", places.map(placeLink));
}

/** @param {Passage} result */
function candidateList({ status, candidates = [], error, note }) {
  if (!candidates.length) return emptyState("Nothing has that name", prose(error ?? note ?? "Try it as a pattern."));
  if (status === "missing") return nearestNames(candidates);
  return linkList(`${counted(candidates.length, "definition")} to choose from`, candidates.map(placeLink));
}

/** @param {Neighbours} neighbours */
function aside({ node, incoming, outgoing, incoming_total, outgoing_total }) {
  const unlisted = incoming_total + outgoing_total - incoming.length - outgoing.length;
  const rest = node && unlisted > 0 && h("a", { href: hrefTo("impact", targetOf(node)) }, "See its impact");
  return h(
    "div",
    { class: "stack" },
    edgeLists(incoming, outgoing),
    rest && h("p", { class: "muted" }, `${counted(unlisted, "more edge")} not listed. `, rest),
  );
}

/** @param {Question} question */
async function isFolder({ post, text }) {
  const map = await unlessRefused(post("/api/map", { path: `${text}/` }));
  return map?.total_files > 0;
}

/** @type {View<Reading>} */
export const nameView = {
  title: "Name",
  noun: "a name or a place",
  command: "winnow read",
  budget: 6000,
  placeholder: "Class.method, a file, or path:line",
  async load(question) {
    const { post, text, isGuess } = question;
    const body = { targets: [text] };
    /** @type {Passage[]} */
    let results;
    try {
      ({ results } = await post("/api/read", body));
    } catch (error) {
      if (isGuess && typeof (/** @type {Error} */ (error).cause) === "number" && (await isFolder(question))) {
        return { instead: "map" };
      }
      throw error;
    }
    const [first] = results;
    const isPlace = /[/:]/.test(text);
    if (isGuess && !isPlace && first.status === "missing") return { instead: "task", nearest: first.candidates };

    const isFile = !first.name && first.start_line === 1;
    const node_id = isFile ? pathOf(first) : `${pathOf(first)}:${first.start_line}`;
    const isOne = results.length === 1 && hasCode(first);
    const [cost, neighbours] = await Promise.all([
      costOf(question, "/api/read", body),
      isOne ? unlessRefused(post("/neighbors", { node_id, limit: EDGES_MAX })) : undefined,
    ]);
    const marked = question.line || Number(/:(\d+)$/.exec(text)?.[1] ?? 0);
    return { reply: { results, neighbours, marked }, cost };
  },
  draw(reading) {
    const { results, neighbours } = reading;
    const cards = results.map((result) => (hasCode(result) ? passageCard(result, reading) : candidateList(result)));
    if (!neighbours?.incoming.length && !neighbours?.outgoing.length) return cards;
    return [h("div", { class: "with-aside" }, h("div", { class: "stack" }, cards), aside(neighbours))];
  },
};
