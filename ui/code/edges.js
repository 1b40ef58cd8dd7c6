// The edges of a definition, as lists of links.
import { counted, h } from "../lib/dom.js";
import { codeLink, labelOf, linkList, pathOf } from "./links.js";

/** @import { Neighbour } from "./types.js" */

const ROWS_AT_FIRST = 8;

/** @type {Record<string, [outgoing: string, incoming: string]>} In the order shown; one with no title is not. */
const RELATIONS = {
  HANDLES: ["Handled by", "Handles"],
  CALLS: ["Calls", "Called by"],
  OVERRIDES: ["Overrides", "Overridden by"],
  IMPLEMENTS: ["Implements", "Implemented by"],
  EXTENDS: ["Extends", "Extended by"],
  REQUESTS: ["Requests", "Requested by"],
  USES: ["Uses", "Used by"],
  DEFINES: ["Defines", ""],
  CONTAINS: ["Contains", "Part of"],
  IMPORTS: ["Imports", "Imported by"],
};

/**
 * A list that shows its first few rows, and the rest on request.
 * @param {string} title
 * @param {HTMLElement[]} links
 */
export function foldedList(title, links) {
  const rest = links.slice(ROWS_AT_FIRST);
  if (rest.length < 2) return linkList(title, links);
  const more = h("button", { class: "quiet", type: "button" }, `Show ${counted(rest.length, "more", "more")}`);
  more.addEventListener("click", () => {
    more.parentElement?.replaceWith(...rest.map((link) => h("li", {}, link)));
    rest[0].focus();
  });
  return linkList(title, [...links.slice(0, ROWS_AT_FIRST), more]);
}

/**
 * An edge that comes in leads to the line that makes it, and one that goes out to the definition.
 * @param {Neighbour[]} neighbours
 * @param {boolean} areIncoming
 */
function linksTo(neighbours, areIncoming) {
  const links = neighbours.map(({ edge, node }) => {
    const isSite = areIncoming && edge.kind !== "CONTAINS";
    const definition = node.kind === "File" ? undefined : node.start_line;
    return codeLink(labelOf(node), pathOf(node), isSite ? edge.line : definition);
  });
  return [...new Map(links.map((link) => [link.href, link])).values()];
}

/**
 * @param {Neighbour[]} incoming
 * @param {Neighbour[]} outgoing
 */
export function edgeLists(incoming, outgoing) {
  /** @param {boolean} certain */
  const lists = (certain) =>
    Object.entries(RELATIONS).flatMap(([kind, titles]) =>
      [true, false].map((areIncoming) => {
        const all = areIncoming ? incoming : outgoing;
        const chosen = all.filter(({ edge }) => edge.kind === kind && edge.certain === certain);
        const title = titles[Number(areIncoming)];
        return title && foldedList(certain ? title : `${title}, by name only`, linksTo(chosen, areIncoming));
      }),
    );
  return [...lists(true), ...lists(false)];
}
