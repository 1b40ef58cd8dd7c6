// The bench screen: starts and cancels runs, shows each as it grows, and tries new wordings against the last.
import { latest, request, stream, watcher } from "../lib/api.js";
import { counted, fill, h } from "../lib/dom.js";
import { code, emptyState, failure, heading, notice } from "../lib/parts.js";
import { causeParts } from "./causes.js";
import { comparisonCard } from "./comparison.js";
import { createControls } from "./controls.js";
import { createHistory } from "./history.js";
import { createMapPanel } from "./map-panel.js";
import { problemNotices } from "./package.js";
import { pendingResult } from "./results.js";
import { writeControls } from "./reword.js";
import { routeTo, session } from "./session.js";
import { describeRun, summaryParts } from "./summary.js";

/** @import { Ask, Menu, MenuNode, Run, Setup, Suite } from "./types.js" */

const CAVEAT =
  "Each trial is a single shot that sees only the ask and the menu. A live agent also has open files and prior " +
  "turns, so it may pick differently: compare with Replay.";

/** @param {Suite} [suite] */
function invitation(suite) {
  if (suite?.asks.length) {
    return emptyState(
      "Nothing has been run yet",
      `Run the suite of ${counted(suite.asks.length, "ask")}, or type an ask of your own.`,
    );
  }
  const advice = suite?.file
    ? [
        code(suite.file),
        suite.found ? " has no asks. Each starts with a line like " : " does not exist. In it, each ask starts with ",
        code("## Ask 1 — a title"),
      ]
    : ["For a whole suite, start winnow with ", code("--asks asks.md")];
  return emptyState("Type an ask to see what gets picked", advice, ".");
}

/**
 * Whether a run is what these asks and settings would give of the catalog as it stands, so that it need not be paid for
 * again.
 * @param {Run} run
 * @param {Menu} menu
 * @param {Ask[]} asks
 * @param {Setup} setup
 */
function isCurrent({ summary, results, items }, menu, asks, setup) {
  /** @param {Ask} ask */
  const labels = (ask) => JSON.stringify([ask.ask, ask.expected ?? [], ask.poison, Boolean(ask.expectsNone)]);
  /** @param {{ id: string, for?: string, fit: string }[]} nodes */
  const wording = (nodes) =>
    nodes
      .map((node) => JSON.stringify([node.id, node.for ?? "", node.fit]))
      .sort()
      .join();
  return (
    /** @type {const} */ (["model", "modelId", "trials", "host", "seed"]).every((key) => summary[key] === setup[key]) &&
    !summary.counts.skipped &&
    results.map(labels).join() === asks.map(labels).join() &&
    wording(items) === wording(menu.nodes)
  );
}

/** @returns {import("../lib/dom.js").Screen} */
export function benchScreen() {
  /** @type {Suite | undefined} */
  let suite;
  /** @type {AbortController | undefined} */
  let running;
  /** @type {Run | undefined} The last whole run with no wording on trial. */
  let baseline;
  let isFirstVisit = true;
  const controls = createControls({
    onAsk: (ask) => start((signal) => run([ask], signal)),
    onSuite: () => start(async (signal) => run(await readSuite(), signal)),
    onCancel: () => running?.abort(),
    onChange: estimate,
  });
  const history = createHistory({
    onChoose: showStored,
    onError: (error) => fill(runFault, failure("There is no report", error)),
  });
  const map = createMapPanel();
  const [suiteFault, modelFault, runFault, verdict, summary, causes, idle, problems] = Array.from({ length: 8 }, () =>
    h("div", { class: "stack" }),
  );
  const state = h("strong", { role: "status" });
  const about = h("span");
  const progress = h("progress", { "aria-label": "Trials done" });
  const status = h("p", { class: "status", hidden: true }, state, about, progress);
  const updateControls = () => controls.update(running !== undefined, suite?.asks.length ?? 0);
  /** @type {() => Promise<Ask[]>} */
  const readSuite = async () => (await request(routeTo("/api/asks"))).asks;

  const askCost = latest(
    ({ estimatedTokens, trials, resumed, steps }) =>
      controls.showCost(
        estimatedTokens
          ? `The suite would send about ${counted(estimatedTokens, "token")} in ${counted(trials, "request")}${resumed ? `; ${resumed} more done already` : ""}.${steps ? ` An agent may take ${steps} times that.` : ""}`
          : "",
      ),
    () => controls.showCost(""),
  );
  function estimate() {
    if (suite?.asks.length) askCost("/api/bench", { ...controls.settings(), estimate: true });
  }

  /** The last run's figures go at once, so that they can never pass for the next one's. */
  function clear() {
    for (const part of [runFault, verdict, summary, causes, about, problems]) fill(part);
    map.hide();
    idle.hidden = true;
    status.hidden = false;
  }

  /** @param {Run} whole */
  function showCauses(whole) {
    fill(causes, causeParts(whole));
    if (!whole.summary.reworded.length) baseline = whole;
  }

  /**
   * @param {Ask[]} asks
   * @param {AbortSignal} signal
   * @param {object} [more] of the request
   * @returns {Promise<Run | undefined>}
   */
  async function run(asks, signal, more = {}) {
    /** @type {Menu} */
    const menu = await request(routeTo("/api/menu"));
    const results = asks.map(pendingResult);
    clear();
    fill(problems, problemNotices(menu.problems));
    for await (const message of stream("/api/bench", { ...controls.settings(), asks, ...more }, signal)) {
      if (message.summary) {
        const update = /** @type {Run} */ (message);
        const total = update.summary.asks * update.summary.trials;
        for (const result of update.results) results[result.index] = result;
        progress.value = 1 - update.summary.counts.skipped / (total || 1);
        about.textContent = describeRun(update.summary);
        fill(summary, summaryParts(update));
        map.show(menu.nodes, results);
      }
      if (message.error) throw new Error(message.error);
      if (message.partial) continue;
      showCauses(message);
      return message;
    }
  }

  /**
   * @param {MenuNode} node
   * @param {string} description
   * @param {AbortSignal} signal
   */
  async function tryWording(node, description, signal) {
    await refresh();
    const written = await readSuite();
    const asks = written.length ? written : baseline?.results;
    if (!asks) throw new Error("There is nothing to try it on: run an ask first, or start winnow with --asks.");
    const { setup } = await request("/api/bench", { ...controls.settings(), asks, estimate: true });
    if (!baseline || !isCurrent(baseline, await request(routeTo("/api/menu")), asks, setup)) await run(asks, signal);
    const tried = await run(asks, signal, { reword: { [node.id]: description }, baseline: baseline?.summary.run });
    if (tried?.comparison) fill(verdict, comparisonCard(tried.comparison, writeControls(node, description)));
    status.scrollIntoView({ block: "nearest" });
    return tried;
  }

  /** @param {(signal: AbortSignal) => Promise<Run | undefined>} work */
  async function start(work) {
    if (running) return;
    const { signal } = (running = new AbortController());
    isFirstVisit = false;
    clear();
    progress.hidden = false;
    history.element.inert = true;
    progress.removeAttribute("value");
    state.textContent = "Running";
    updateControls();
    let done;
    let outcome = "Finished";
    try {
      done = await work(signal);
    } catch (error) {
      outcome = signal.aborted ? "Cancelled" : "Failed";
      if (!signal.aborted) fill(runFault, failure("The run failed", error));
    }
    await history.update(done?.summary.run, done?.comparison?.before.run);
    state.textContent = outcome;
    running = undefined;
    progress.hidden = true;
    history.element.inert = false;
    updateControls();
    estimate();
  }

  /**
   * @param {string} id
   * @param {string} against another run's, or ""
   */
  async function showStored(id, against) {
    try {
      /** @type {Run} */
      const stored = await request(`/api/runs?run=${id || "last"}`);
      const comparison = against && (await request(`/api/compare?before=${against}&after=${stored.summary.run}`));
      if (running) return;
      clear();
      progress.hidden = true;
      state.textContent = "Stored";
      about.textContent = `${new Date(stored.summary.created ?? 0).toLocaleString()} · ${describeRun(stored.summary)}`;
      fill(verdict, comparison && comparisonCard(comparison));
      fill(summary, summaryParts(stored));
      showCauses(stored);
      map.show(stored.items, stored.results);
    } catch (error) {
      fill(runFault, failure("The run could not be read", error));
    }
  }

  /**
   * @param {Suite | undefined} read
   * @param {unknown} [error]
   */
  function showSuite(read, error) {
    suite = read;
    fill(suiteFault, !read && failure("The suite could not be read", error));
    fill(idle, invitation(suite));
    updateControls();
  }

  const refreshers = [
    watcher(
      () => routeTo("/api/asks"),
      showSuite,
      (error) => showSuite(undefined, error),
    ),
    watcher(
      "/api/models",
      (reply) => {
        fill(modelFault, reply.warning && notice("warning", "Check the model's settings", [reply.warning]));
        controls.offerModels(reply.models);
      },
      (error) => fill(modelFault, failure("The selectors could not be listed", error)),
    ),
  ];

  async function refresh() {
    await Promise.all(refreshers.map((read) => read()));
    estimate();
    if (!isFirstVisit) return;
    isFirstVisit = false;
    const [newest] = await history.update();
    if (!newest || running) return;
    await history.update(newest.run);
    await showStored(String(newest.run), "");
  }

  session.tryWording = (node, description) => {
    location.hash = "bench";
    start((signal) => tryWording(node, description, signal));
  };
  updateControls();
  const element = h("div", { class: "stack" }, heading("Does the right guidance get picked?", CAVEAT), [
    h("div", { class: "card" }, controls.element, history.element),
    suiteFault,
    modelFault,
    status,
    runFault,
    verdict,
    summary,
    causes,
    idle,
    map.element,
    problems,
  ]);
  return { element, refresh };
}
