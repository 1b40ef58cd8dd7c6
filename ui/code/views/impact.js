// What a change can reach: a graph of the nearest uses and callees, then all of them in lists.
import { counted, h } from "../../lib/dom.js";
import { emptyState, tag } from "../../lib/parts.js";
import { edgeLists, foldedList } from "../edges.js";
import { graph } from "../graph.js";
import {
  breadcrumbs,
  codeLink,
  hrefTo,
  hrefToCode,
  itemCard,
  labelOf,
  otherViews,
  pathOf,
  targetOf,
} from "../links.js";
import { costOf } from "./cost.js";

/** @import { Branch } from "../graph.js" */
/** @import { CodeNode, Neighbour, View } from "../types.js" */
/** @typedef {{ node: Omit<CodeNode, "start_line"> & { lines: number[] }, distance: number, via: string, via_qname: string }} Reached */
/**
 * @typedef {object} Impact
 * @property {CodeNode} target
 * @property {Neighbour[]} incoming
 * @property {Neighbour[]} outgoing
 * @property {{ path: string, line: number }[]} unexplained
 * @property {Record<string, number>} summary
 * @property {Record<"upstream" | "entrypoints" | "tests", Reached[]>} blast_radius
 */

const NEAR_MAX = 7;
const FAR_MAX = 2;
const STRUCTURE = ["CONTAINS", "DEFINES"];

/**
 * @param {Reached} reached
 * @returns {Branch}
 */
function farBranch({ node }) {
  const [line] = node.lines;
  return { label: labelOf(node), path: node.path, line, href: hrefToCode(node.path, line), children: [] };
}

/**
 * One side of the graph.
 * @param {Neighbour[]} neighbours
 * @param {Reached[]} reached what lies beyond them
 * @param {boolean} areIncoming
 */
function side(neighbours, reached, areIncoming) {
  const edges = neighbours.filter(({ edge }) => !STRUCTURE.includes(edge.kind));
  const withoutImports = edges.filter(({ edge }) => edge.kind !== "IMPORTS");
  const ranked = (withoutImports.length ? withoutImports : edges).toSorted(
    (a, b) => Number(b.edge.certain) - Number(a.edge.certain),
  );
  const distinct = ranked.filter(
    ({ node }, index) => ranked.findIndex((other) => targetOf(other.node) === targetOf(node)) === index,
  );
  /** @type {Branch[]} */
  const children = distinct.slice(0, NEAR_MAX).map(({ edge, node }) => {
    const line = areIncoming ? edge.line : node.start_line;
    const far = reached.filter((other) => other.distance === 2 && other.via_qname === node.qname);
    return {
      label: labelOf(node),
      path: node.path,
      line,
      href: hrefToCode(pathOf(node), line),
      isGuess: !edge.certain,
      edge: areIncoming ? edge.kind : undefined,
      children: far.slice(0, FAR_MAX).map(farBranch),
      more: { count: Math.max(far.length - FAR_MAX, 0), href: hrefTo("impact", targetOf(node)) },
    };
  });
  return { children, hidden: distinct.length - children.length };
}

/** @param {Impact} impact */
function impactParts({ target, incoming, outgoing, unexplained, summary, blast_radius: radius }) {
  const [path, line] = [pathOf(target), target.start_line];
  const href = hrefTo("name", targetOf(target));
  const users = side(incoming, radius.upstream, true);
  const used = side(outgoing, [], false);
  const root = { label: labelOf(target), path, line, href, children: used.children };
  const reach = [counted(summary.files, "file"), counted(summary.tests, "test")];
  if (summary.entrypoints) reach.push(counted(summary.entrypoints, "route"));
  const isCut = summary.incoming > incoming.length || summary.outgoing > outgoing.length;
  /** @param {Reached} reached */
  const link = ({ node }) => codeLink(labelOf(node), node.path, node.lines[0]);
  const mentions = unexplained.map((mention) => codeLink("", mention.path, mention.line));
  return [
    itemCard(
      `Impact of ${root.label}`,
      [breadcrumbs(path, line), tag(`reaches ${reach.join(", ")}`), otherViews(targetOf(target), "impact")],
      graph(
        { ...root, more: { count: used.hidden, href } },
        { children: users.children, more: { count: users.hidden, href } },
      ),
    ),
    h(
      "div",
      { class: "columns" },
      edgeLists(incoming, outgoing),
      foldedList("Routes that reach it", radius.entrypoints.map(link)),
      foldedList("Tests that reach it", radius.tests.map(link)),
      foldedList("Other lines with this word", mentions),
    ),
    isCut &&
      h(
        "p",
        { class: "muted" },
        `The lists have the first of ${counted(summary.incoming + summary.outgoing, "edge")}.`,
      ),
  ];
}

/** @type {View<{ exact: boolean, results: Impact[] }>} */
export const impactView = {
  title: "Impact",
  noun: "an impact",
  command: "winnow impact",
  budget: 2000,
  placeholder: "The name, file or path:line that you will change",
  async load(question) {
    const body = { target: question.text };
    const reply = await question.post("/api/impact", body);
    return { reply, cost: await costOf(question, "/api/impact", body) };
  },
  draw({ exact, results }) {
    if (!results.length) return [emptyState("Nothing has that name", "Try it as a pattern.")];
    return [
      !exact && h("p", { class: "muted" }, "Nothing has that name, so this is the best search result."),
      results.flatMap(impactParts),
    ];
  },
};
