// The heatmap with its search, its sorting and its legend.
import { inAddress } from "../lib/address.js";
import { counted, fill, h, matches } from "../lib/dom.js";
import { emptyState, field, searchBox } from "../lib/parts.js";
import { showNode, showTrials } from "./drawers.js";
import { createHeatmap, paintCell } from "./heatmap.js";
import { shareOf } from "./results.js";

/** @import { Fitted, Result } from "./types.js" */
/** @import { Row } from "./heatmap.js" */

/**
 * Each order is a key, and the lowest comes first.
 * @type {Record<string, (row: Row) => number>}
 */
const ROW_ORDERS = {
  "In play first": (row) => (row.picked > 0 || row.tested ? 0 : 1),
  "By id": () => 0,
  "Most picked": (row) => -row.picked,
  "Least picked": (row) => row.picked,
  "Most missed": (row) => -row.missed,
  "Most unsteady": (row) => -row.unsteady,
};

/** @type {Record<string, (result: Result) => number>} */
const COLUMN_ORDERS = {
  "Suite order": () => 0,
  "Lowest recall": (result) => result.scores.recall ?? 2,
  "Lowest precision": (result) => result.scores.precision ?? 2,
  "Least consistent": (result) => result.scores.consistency ?? 2,
  "Most poison": (result) => -(result.scores.poisonRate ?? 0),
};

/** @type {(neverPicked: string) => [share: number | undefined, role: string, name: string, meaning: string][]} */
const legendOf = (neverPicked) => [
  [1, "", "Solid", "every trial: a confident pick"],
  [0.5, "", "Speckled", "that share of trials; near 50 is a coin flip"],
  [0, "", "Empty row", `never picked: ${neverPicked} if an ask expects it, else untested`],
  [0, "expected", "Blue outline", "expected"],
  [0, "poison", "Cross", "poison"],
  [undefined, "", "Hatched", "no scored trial"],
];

/**
 * @param {Fitted} node
 * @param {Result[]} scored
 * @param {string} neverPicked
 * @returns {Row}
 */
function rowOf(node, scored, neverPicked) {
  const row = { node, picked: 0, missed: 0, unsteady: 0, verdict: "", tested: false };
  for (const result of scored) {
    const share = shareOf(result, node.id);
    row.picked += share;
    row.unsteady += share * (1 - share);
    if (!result.expected?.includes(node.id)) continue;
    row.missed += 1 - share;
    row.tested = true;
  }
  if (scored.length > 0 && row.picked === 0) row.verdict = row.tested ? neverPicked : "untested";
  return row;
}

/**
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item) => number} key
 */
function sortedBy(items, key) {
  return items.toSorted((a, b) => key(a) - key(b));
}

/** @param {string} neverPicked */
function legendEntries(neverPicked) {
  return legendOf(neverPicked).map(([share, role, name, meaning]) => {
    const swatch = h("span", { "aria-hidden": "true" });
    paintCell(swatch, share, role);
    return h("li", {}, swatch, h("span", {}, h("strong", {}, name), ` ${meaning}`));
  });
}

export function createMapPanel() {
  /** @type {Row[]} */
  let rows = [];
  /** @type {Result[]} */
  let results = [];
  const heatmap = createHeatmap((node, result) => (result ? showTrials(result, node) : node && showNode(node.id)));
  /** @param {object} orders */
  const orderMenu = (orders) =>
    h(
      "select",
      { onchange: rearrange },
      Object.keys(orders).map((name) => h("option", {}, name)),
    );
  const nodeSearch = inAddress("bench", "item", searchBox("Search items", rearrange));
  const askSearch = inAddress("bench", "ask", searchBox("Search asks", rearrange));
  const rowOrder = inAddress("bench", "rows", orderMenu(ROW_ORDERS));
  const columnOrder = inAddress("bench", "columns", orderMenu(COLUMN_ORDERS));
  const legend = h("ul", { class: "legend", "aria-label": "Legend" });
  const size = h("p", { class: "muted" });
  const nothing = emptyState("Nothing to draw", "No item or no ask matches the search.");
  const element = h(
    "div",
    { class: "card", hidden: true },
    h(
      "div",
      { class: "toolbar" },
      nodeSearch,
      field("Sort items", rowOrder),
      askSearch,
      field("Sort asks", columnOrder),
      size,
    ),
    [heatmap.element, nothing, legend],
  );

  function draw() {
    const shownRows = rows.filter(({ node }) => matches(nodeSearch.value, [node.id, node.for]));
    const columns = results.filter((result) =>
      matches(askSearch.value, [result.title, result.ask, ...(result.expected ?? [])]),
    );
    size.textContent = `${counted(shownRows.length, "item")} × ${counted(columns.length, "ask")}`;
    nothing.hidden = shownRows.length > 0 && columns.length > 0;
    heatmap.element.hidden = !nothing.hidden;
    heatmap.show(sortedBy(shownRows, ROW_ORDERS[rowOrder.value]), sortedBy(columns, COLUMN_ORDERS[columnOrder.value]));
  }

  function rearrange() {
    heatmap.element.scrollTo(0, 0);
    draw();
  }

  return {
    element,
    hide: () => void (element.hidden = true),
    /**
     * @param {Fitted[]} nodes
     * @param {Result[]} latest
     * @param {boolean} onlyMatchesWords such a selector cannot tell that a description is dead
     */
    show(nodes, latest, onlyMatchesWords) {
      const neverPicked = onlyMatchesWords ? "unmatched" : "dead";
      fill(legend, legendEntries(neverPicked));
      const scored = latest.filter((result) => result.trials.length > 0);
      rows = nodes.toSorted((a, b) => a.id.localeCompare(b.id)).map((node) => rowOf(node, scored, neverPicked));
      results = latest;
      element.hidden = false;
      draw();
    },
  };
}
