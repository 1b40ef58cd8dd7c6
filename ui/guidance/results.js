// Reads the results of a run, for the parts that show them. All scoring is the server's.
import { tile } from "../lib/parts.js";

/** @import { Ask, Result, Scores, Status } from "./types.js" */

/** @type {{ key: keyof Scores, label: string, note: string, absent: string }[]} */
const SCORES = [
  { key: "consistency", label: "Consistency", note: "trials agree with each other", absent: "needs two scored trials" },
  { key: "precision", label: "Precision", note: "of the picks were expected", absent: "needs expected ids" },
  { key: "recall", label: "Recall", note: "of the expected were picked", absent: "needs expected ids" },
  { key: "poisonRate", label: "Poison rate", note: "of trials picked poison", absent: "needs poison ids" },
];

/** @param {Scores} scores */
export function scoreTiles(scores) {
  return SCORES.map(({ key, label, note, absent }) => {
    const share = scores[key];
    if (share === undefined) return tile(label, "–", absent, { share: 0 });
    const value = share.toFixed(share > 0 && share < 0.1 ? 3 : 2);
    return tile(label, value, note, { share, alarm: key === "poisonRate" && share > 0 });
  });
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
