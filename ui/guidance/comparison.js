// Two runs side by side: the verdict, what changed on the menu, and the asks that changed.
import { counted, h } from "../lib/dom.js";
import { code, notice, tag } from "../lib/parts.js";
import { decimal, estimated, signed, table } from "./figures.js";
import { askName, runName } from "./results.js";

/** @import { Child } from "../lib/dom.js" */
/** @import { Comparison, ScoreChange } from "./types.js" */

const TITLES = {
  better: "Better",
  worse: "Worse",
  unclear: "No clear difference",
  same: "No change",
  "no-evidence": "Nothing to compare",
};
const ITEMS_SHOWN = 5;

/** @param {Comparison["items"][number]} item */
function wordings({ id, before, after }) {
  /** @type {(role: string, text: string | undefined) => HTMLElement} */
  const side = (role, text) =>
    h(
      "div",
      { class: "side" },
      h("header", {}, h("small", {}, role), code(id)),
      h("p", { class: "prose" }, text ?? h("em", {}, "not there")),
    );
  return h("li", { class: "confusion" }, side("Before", before), side("After", after));
}

/** @param {Comparison} comparison */
function scoreTable({ scores, heldOut }) {
  /** @type {[string, ScoreChange | undefined][]} */
  const all = [
    ["Match", scores.match],
    ["Match, on held-out asks", heldOut],
    ["Recall", scores.recall],
    ["Precision", scores.precision],
    ["Poison rate", scores.poisonRate],
  ];
  const rows = all.flatMap(([name, score]) => (score ? [{ name, ...score }] : []));
  return (
    rows.length > 0 &&
    table(
      "Changes in the scores",
      ["Score", "Before", "After", "Change, with its 95% interval", "Asks"],
      rows,
      (row) => [
        row.name,
        decimal(row.before.value),
        decimal(row.after.value),
        estimated(row.change, true),
        row.change.asks,
      ],
    )
  );
}

/** @param {Comparison} comparison */
function askTable({ changed }) {
  return (
    changed.length > 0 &&
    table(
      "Asks that changed",
      ["Ask that changed", "Match", "Expected", "Picked before", "Picked after"],
      changed,
      (ask) => [
        h("span", { title: ask.ask }, `${ask.n}. ${askName(ask)} `, ask.holdout && tag("held out")),
        tag(signed(ask.change), ask.change > 0 ? "good" : "bad"),
        code(ask.expectsNone ? "nothing" : (ask.expected ?? []).join(", ")),
        code(ask.before.picked),
        code(ask.after.picked),
      ],
    )
  );
}

/**
 * @param {Comparison} comparison
 * @param {Child[]} [actions]
 */
export function comparisonCard(comparison, actions) {
  const { verdict, sentence, caveats, before, after, items, unpaired, unscored } = comparison;
  return h(
    "div",
    { class: `card panel verdict ${verdict}`, role: "group", "aria-label": "Comparison" },
    h(
      "header",
      {},
      h("h2", {}, TITLES[verdict]),
      h("p", {}, sentence),
      caveats.length > 0 && h("p", {}, caveats.join(" ")),
      h(
        "p",
        { class: "muted" },
        `${runName(after)}, against ${runName(before)}.`,
        unpaired > 0 && ` Left out, as only one of them has it: ${counted(unpaired, "ask")}.`,
        items.length > ITEMS_SHOWN && ` ${counted(items.length, "item")} differ.`,
      ),
      unscored > 0 &&
        notice("warning", `This verdict leaves out ${counted(unscored, "ask")}`, [
          "One run or the other has no scored trial of them, so a real change may be hidden.",
        ]),
    ),
    h("ol", {}, items.slice(0, ITEMS_SHOWN).map(wordings)),
    actions,
    scoreTable(comparison),
    askTable(comparison),
  );
}
