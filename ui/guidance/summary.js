// What stands above the map: the run's scores, and the trials that could not be scored.
import { counted, h, separated } from "../lib/dom.js";
import { code, notice, tile } from "../lib/parts.js";
import { nodeChip, readerName } from "./drawers.js";
import { panel } from "./figures.js";
import { askName, roleOf, scoreTiles } from "./results.js";

/** @import { Result, Run, Summary } from "./types.js" */

const NAMES_SHOWN = 30;
const CAUSES_SHOWN = 6;

/** @param {Summary} summary */
export function describeRun({ asks, trials, model, modelId, reader, host, resumed, counts, usage }) {
  const tallies = Object.entries(counts)
    .filter(([, count]) => count > 0)
    .map(([status, count]) => `${separated(count)} ${status === "skipped" ? "not run" : status}`);
  const tokens = `${counted(usage.promptTokens, "token")} in, ${separated(usage.completionTokens)} out`;
  return [
    `${counted(asks, "ask")} × ${counted(trials, "trial")}`,
    modelId ?? model,
    host ? `${host} menu` : `menu from ${readerName(reader)}`,
    resumed && `${separated(resumed)} resumed`,
    tallies.join(", "),
    usage.promptTokens > 0 && tokens,
  ]
    .filter(Boolean)
    .join(" · ");
}

/** @param {Summary} summary */
function unscoredNotice({ counts, errors }) {
  const lines = errors.slice(0, CAUSES_SHOWN).map(({ message, count }) => `${separated(count)} × ${message}`);
  if (errors.length > CAUSES_SHOWN) lines.push(`and ${counted(errors.length - CAUSES_SHOWN, "other cause")}`);
  return (
    errors.length > 0 &&
    notice("warning", `${counted(counts.failed + counts.unparsed, "trial")} left out of the scores`, lines)
  );
}

/** @param {Summary} summary */
function unknownNotice({ unknownIds }) {
  const names = unknownIds.slice(0, NAMES_SHOWN).flatMap(({ id, count }) => [code(id), ` ×${separated(count)}  `]);
  if (unknownIds.length > NAMES_SHOWN) names.push(`and ${unknownIds.length - NAMES_SHOWN} more`);
  return names.length > 0 && notice("warning", "The selector gave ids that are not on the menu", [names]);
}

/**
 * The answer to a single ask, which a long menu would bury in the map.
 * @param {Result} result
 */
function picksPanel(result) {
  const scored = result.trials.length;
  const picks = Object.entries(result.rates)
    .filter(([, share]) => share > 0)
    .sort(([, a], [, b]) => b - a)
    .map(([id, share]) =>
      h(
        "span",
        {},
        nodeChip(id, roleOf(result, id)),
        ` in ${Math.round(share * scored)} of ${counted(scored, "trial")}`,
      ),
    );
  const list = h("div", { class: "chips inset" }, picks.length ? picks : "Nothing was picked.");
  return scored > 0 && panel("Picked", askName(result), list);
}

/** @param {Run} run */
export function summaryParts({ summary, results, coverage, silentAsks, warning, caveat }) {
  const { nodes, selectedEver } = coverage;
  const unknown = summary.unknownIds.length;
  return [
    summary.asks === 1 && results.length === 1 && picksPanel(results[0]),
    h(
      "dl",
      { class: "tiles" },
      scoreTiles(summary, silentAsks),
      tile("Ever selected", `${selectedEver}/${nodes}`, "of the items, in any trial", {
        share: selectedEver / (nodes || 1),
      }),
      unknown > 0 && tile("Unknown ids", unknown, "picked, but not on the menu", { share: 0, alarm: true }),
    ),
    caveat && h("p", { class: "muted" }, caveat),
    warning && notice("warning", "Take note", [warning]),
    unscoredNotice(summary),
    unknownNotice(summary),
  ];
}
