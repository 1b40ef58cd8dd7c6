// Why a run scored as it did: what was picked in place of what, how each item fared, and the menu's order.
import { counted, h } from "../lib/dom.js";
import { tag } from "../lib/parts.js";
import { nodeChip, showTrials } from "./drawers.js";
import { decimal, estimated, panel, table, unfold } from "./figures.js";
import { askName } from "./results.js";
import { rewordButton } from "./reword.js";

/** @import { Confusion, ItemScore, Order, Run } from "./types.js" */

const CONFUSIONS_AT_FIRST = 3;
const ASKS_NAMED = 8;

/**
 * The asks that missed an item, but for the held-out ones, which a new wording must not be drawn from.
 * @param {Run} run
 * @param {string} id
 */
function missedAsks(run, id) {
  const indexes = run.confusions.flatMap((confusion) => (confusion.expected === id ? confusion.asks : []));
  return [...new Set(indexes)].map((index) => run.results[index].ask);
}

/** @param {{ fit: string, why?: string }} item */
export function fitTag({ fit, why }) {
  return fit !== "whole" && tag(`${fit}: ${why}`, fit === "unlisted" ? "" : "warn");
}

/**
 * @param {Run} run
 * @param {string} role
 * @param {string | null} id
 */
function side(run, role, id) {
  const item = run.items.find((known) => known.id === id);
  if (!item) return h("div", { class: "side" }, h("header", {}, h("small", {}, role), h("em", {}, "nothing")));
  const shown = item.fit === "whole" ? item.for : item.shown;
  return h(
    "div",
    { class: "side" },
    h(
      "header",
      {},
      h("small", {}, role),
      nodeChip(item.id, role === "Expected" ? "expected" : "poison"),
      rewordButton(item.id, missedAsks(run, item.id)),
    ),
    h("p", { class: "prose" }, shown, " ", fitTag(item)),
  );
}

/**
 * @param {Run} run
 * @param {Confusion} confusion
 */
function confusionRow(run, { expected, picked, asks }) {
  const links = asks
    .slice(0, ASKS_NAMED)
    .map((index) => run.results[index])
    .map((result) =>
      h("button", { class: "ask-link", type: "button", onclick: () => showTrials(result) }, askName(result)),
    );
  return h(
    "li",
    { class: "confusion" },
    side(run, "Expected", expected),
    side(run, "Picked instead", picked),
    h("div", { class: "chips" }, h("b", {}, counted(asks.length, "ask")), links),
  );
}

/** @param {Run} run */
function confusions(run) {
  const list = h("ol");
  const more = unfold(list, run.confusions, (confusion) => confusionRow(run, confusion), CONFUSIONS_AT_FIRST);
  return (
    run.confusions.length > 0 &&
    panel(
      "Picked in place of",
      "The descriptions as the selector saw them, the most frequent mistake first.",
      list,
      more,
    )
  );
}

/** @param {Run} run */
function items(run) {
  const judged = run.items.filter((item) => item.recall ?? item.precision);
  const untested = run.items.filter((item) => !item.tested && item.fit !== "unlisted").length;
  const dead = new Set(run.coverage.dead);
  // A selector that only matches words cannot tell that a description is dead.
  const neverPicked = run.caveat ? "never matched by words" : "dead";
  /** @param {ItemScore} item */
  const cells = (item) => [
    h(
      "div",
      { class: "chips" },
      nodeChip(item.id),
      item.tested ? dead.has(item.id) && tag(neverPicked, "bad") : tag("untested"),
      fitTag(item),
    ),
    estimated(item.recall),
    estimated(item.precision),
    Number(item.missed.toFixed(1)),
    Number(item.wrong.toFixed(1)),
    rewordButton(item.id, missedAsks(run, item.id)),
  ];
  return (
    judged.length > 0 &&
    panel(
      "Each item, the worst first",
      [
        "Bands are 95% intervals. ",
        untested > 0 &&
          `${counted(untested, "item is", "items are")} untested: no ask expects ${untested > 1 ? "them" : "it"}.`,
      ],
      table("Items", ["Item", "Recall", "Precision", "Asks missed", "Wrongly picked", ""], judged, cells),
    )
  );
}

/** @param {Order} order */
function menuOrder({ thirds, firstOverLast, matters, p }) {
  const names = ["First third", "Middle", "Last third"];
  const lead = firstOverLast
    ? [
        `${matters ? "Order matters" : "No clear effect"} (p = ${p?.toPrecision(2)}). Recall in the first third less that in the last: `,
        estimated(firstOverLast, true),
      ]
    : "No expected item stood in both the first and the last third: run more trials.";
  return panel(
    "Menu order",
    lead,
    table("Thirds of the menu", ["Place", "Recall there", "Share of all picks"], thirds, (third) => [
      names[thirds.indexOf(third)],
      estimated(third.recall),
      decimal(third.picks),
    ]),
  );
}

/** @param {Run} run */
export function causeParts(run) {
  return [confusions(run), items(run), run.order && menuOrder(run.order)];
}
