// Reads the results of a run, for the parts that show them. All scoring is the server's.
import { counted, h } from "../lib/dom.js";
import { tile } from "../lib/parts.js";
import { band, decimal } from "./figures.js";

/** @import { Ask, Result, Scores, Setup, Status, Summary } from "./types.js" */

/**
 * Those with no `absent` are left out where they do not apply.
 * @type {{ key: keyof Scores, label: string, note: string, absent?: string }[]}
 */
const SCORES = [
  { key: "match", label: "Match", note: "the picks fit the labels", absent: "needs expected ids" },
  { key: "recall", label: "Recall", note: "of the expected were picked", absent: "needs expected ids" },
  { key: "precision", label: "Precision", note: "of the picks were expected", absent: "needs expected ids" },
  { key: "abstention", label: "Abstention", note: "picked nothing where nothing applies" },
  { key: "poisonRate", label: "Poison rate", note: "of trials picked poison" },
  { key: "top1", label: "Top-1", note: "an expected item ranked first" },
  { key: "top5", label: "Top-5", note: "or in the first five" },
  { key: "consistency", label: "Consistency", note: "trials agree with each other", absent: "needs two scored trials" },
];

/**
 * @param {Scores & { intervals?: Summary["intervals"] }} scores
 * @param {number} [silent] asks that are consistent only by picking nothing
 */
export function scoreTiles(scores, silent) {
  return SCORES.map(({ key, label, note, absent }) => {
    const share = scores[key];
    if (share === undefined) return absent && tile(label, "–", absent, { share: 0 });
    const value = share.toFixed(share > 0 && share < 0.1 ? 3 : 2);
    const interval = scores.intervals?.[key];
    const drawing =
      interval &&
      h(
        "span",
        { class: "spread", title: `95% interval, from ${counted(interval.asks, "ask")}` },
        band(interval),
        `${decimal(interval.low)} to ${decimal(interval.high)}`,
      );
    const meaning =
      key === "consistency" && silent ? `${note}; in ${counted(silent, "ask")}, by picking nothing` : note;
    return tile(label, value, meaning, { share, drawing, alarm: key === "poisonRate" && share > 0 });
  });
}

/** @param {Setup} setup */
export function runName({ run, name, model, modelId, host, seed, reworded }) {
  const traits = [
    name,
    modelId ?? model,
    host !== "plain" && host,
    seed !== undefined && "shuffled",
    ...reworded.map((id) => `${id} reworded`),
  ];
  return `Run ${run ?? "not stored"} (${traits.filter(Boolean).join(", ")})`;
}

/** @param {Status} status */
export function isScored(status) {
  return status === "answered" || status === "empty";
}

/** @param {Ask} ask */
export function askName(ask) {
  return ask.title || ask.ask.replace(/\s+/g, " ").slice(0, 80);
}

/**
 * The share of scored trials that picked the node. An id may be any word, "constructor" included.
 * @param {Result} result
 * @param {string} id
 */
export function shareOf(result, id) {
  return Object.hasOwn(result.rates, id) ? result.rates[id] : 0;
}

/**
 * @param {Ask} ask
 * @param {string} id
 */
export function roleOf(ask, id) {
  return ask.poison.includes(id) ? "poison" : ask.expected?.includes(id) ? "expected" : "";
}

/**
 * The result of an ask before any of its trials is done.
 * @param {Ask} ask
 * @param {number} index
 * @returns {Result}
 */
export function pendingResult(ask, index) {
  const counts = { answered: 0, empty: 0, unparsed: 0, failed: 0, skipped: 0 };
  return { ...ask, index, trials: [], replies: [], unknownIds: [], scores: {}, rates: {}, counts };
}
