// Taking up a run that was cut short, and saying what the trials that are left would cost.
import { request } from "../lib/api.js";
import { counted, h, separated } from "../lib/dom.js";

/** @import { Cost, Run } from "./types.js" */

const RELEASE_CHECKS = 40;
const RELEASE_PAUSE_MS = 250;

/**
 * @param {string} subject
 * @param {Cost} cost
 */
export function describeCost(subject, { estimatedTokens, trials, steps }) {
  if (!estimatedTokens) return "";
  const most = steps ? ` An agent may take ${steps} times that.` : "";
  return `${subject} would send about ${counted(estimatedTokens, "token")} in ${counted(trials, "request")}.${most}`;
}

/**
 * The request that made a run, whatever the form says now. The server resumes a run when it is sent the same one.
 * @param {Run} run
 * @param {string} model the selector's name in full, as the server offers it
 */
export function requestOf({ summary, results, items }, model) {
  const { trials, host, seed, name, reworded } = summary;
  const wordings = items.filter((item) => reworded.includes(item.id)).map((item) => [item.id, item.for]);
  const asks = results.map(({ n, title, ask, expected, poison, expectsNone, holdout }) => {
    return { n, title, ask, expected, poison, expectsNone, holdout };
  });
  return { model, trials, host, shuffle: seed !== undefined, seed, name, asks, reword: Object.fromEntries(wordings) };
}

/**
 * What is left of a run, or nothing if the request would start another, as it does once the catalog has changed.
 * @param {Run} run
 * @param {object} body of the request
 * @returns {Promise<Cost | undefined>}
 */
export async function costToResume(run, body) {
  /** @type {Cost | undefined} */
  const cost = await request("/api/bench", { ...body, estimate: true }).catch(() => undefined);
  return cost?.setup.run && cost.setup.run === run.summary.run ? cost : undefined;
}

/**
 * Waits until the server has let go of a run that the page hung up on. Until then, the same request would start a
 * second run and pay for every trial again.
 * @param {number} id
 * @param {object} body of the request that made it
 */
export async function released(id, body) {
  for (let check = 0; check < RELEASE_CHECKS; check++) {
    /** @type {Cost} */
    const { setup } = await request("/api/bench", { ...body, estimate: true });
    if (setup.run === id) return;
    /** @type {Run} */
    const { summary } = await request(`/api/runs?run=${id}`);
    if (!summary.counts.skipped) return;
    await new Promise((resolve) => setTimeout(resolve, RELEASE_PAUSE_MS));
  }
}

/**
 * @param {Run} run
 * @param {Cost} cost
 * @param {() => void} onResume
 */
export function resumeOffer({ summary }, cost, onResume) {
  const done = `${separated(cost.resumed)} of ${counted(summary.asks * summary.trials, "trial")} done.`;
  return h(
    "div",
    { class: "notice offer", role: "group", "aria-label": "Unfinished run" },
    h("p", {}, h("strong", {}, `Run ${summary.run} is unfinished: `), `${done} ${describeCost("The rest", cost)}`),
    h("button", { class: "primary", type: "button", onclick: onResume }, "Resume"),
  );
}
