// Finds the stored run that a new wording is set against, so that it need not be paid for again.
import { request } from "../lib/api.js";

/** @import { Ask, Menu, Run, Setup, StoredRun } from "./types.js" */

const SETTINGS = /** @type {const} */ (["model", "modelId", "trials", "host", "seed", "asks"]);

/**
 * The newest whole run with these settings and no wording on trial.
 * @param {Setup} setup
 * @param {number} [before] only runs older than this one count
 * @returns {Promise<Run | undefined>}
 */
export async function findBaseline(setup, before = Infinity) {
  /** @type {{ runs: StoredRun[] }} */
  const { runs } = await request("/api/runs");
  const found = runs
    .filter((run) => run.finished && !run.reworded.length && Number(run.run) < before)
    .find((run) => SETTINGS.every((key) => run[key] === setup[key]));
  return found && request(`/api/runs?run=${found.run}`);
}

/** @param {Ask[]} asks */
function labelsOf(asks) {
  return JSON.stringify(asks.map((ask) => [ask.ask, ask.expected ?? [], ask.poison, Boolean(ask.expectsNone)]));
}

/** @param {{ id: string, for?: string, fit: string }[]} items */
function wordingOf(items) {
  const lines = items.map((item) => JSON.stringify([item.id, item.for ?? "", item.fit]));
  return lines.sort().join();
}

/**
 * Whether a run is what these asks would give of the catalog as it stands. One with failed trials is not: the asks that
 * it lacks could be the very ones that a wording mends.
 * @param {Run} run
 * @param {Menu} menu
 * @param {Ask[]} asks
 */
export function isCurrent({ summary, results, items }, menu, asks) {
  return !summary.counts.failed && labelsOf(results) === labelsOf(asks) && wordingOf(items) === wordingOf(menu.nodes);
}
