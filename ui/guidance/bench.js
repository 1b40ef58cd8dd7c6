// The bench screen: starts and cancels runs, shows each as it grows, and tries new wordings against the last.
import { addressOf, onNavigation, record, screenInAddress, stateOf } from "../lib/address.js";
import { NoAnswer, latest, request, stream, watcher } from "../lib/api.js";
import { counted, fill, h } from "../lib/dom.js";
import { code, emptyState, failure, heading, notice } from "../lib/parts.js";
import { findBaseline, isCurrent } from "./baseline.js";
import { causeParts } from "./causes.js";
import { createControls } from "./controls.js";
import { createHistory } from "./history.js";
import { createMapPanel } from "./map-panel.js";
import { problemNotices } from "./package.js";
import { pendingResult } from "./results.js";
import { costToResume, describeCost, released, requestOf, resumeOffer } from "./resume.js";
import { routeTo, session } from "./session.js";
import { describeRun, summaryParts } from "./summary.js";
import { verdictOf } from "./verdict.js";

/** @import { Ask, Cost, Menu, MenuNode, Run, Suite } from "./types.js" */

const NO_COMPARISON = "none";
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
    : ["For a whole suite, run ", code("winnow asks template"), " and start winnow again"];
  return emptyState("Type an ask to see what gets picked", advice, ".");
}

/** @returns {import("../lib/dom.js").Screen} */
export function benchScreen() {
  /** @type {Suite | undefined} */
  let suite;
  /** @type {AbortController | undefined} */
  let running;
  /** @type {{ id: number, body: object } | undefined} The run that the server has begun and not ended. */
  let underWay;
  /** @type {Ask[] | undefined} Those of the run that was last shown. */
  let shownAsks;
  /** Rises whenever the screen is cleared, so that a slow reply cannot land on a later run. */
  let views = 0;
  let isBehindAddress = true;
  let isReachable = true;
  /** The run and the comparison that the screen shows, or is about to, as the address has them. */
  let wanted = { run: "", against: "" };
  const controls = createControls({
    onAsk: async (ask) => {
      await start((signal) => run([ask], signal));
      summary.firstElementChild?.scrollIntoView({ block: "nearest" });
    },
    onSuite: () => start(async (signal) => run(await readSuite(), signal)),
    onCancel: () => running?.abort(),
    onChange: estimate,
  });
  const history = createHistory({
    onChoose: choose,
    onError: (error, retry) =>
      fill(
        runFault,
        failure("There is no report", error, () => fill(runFault) && retry()),
      ),
  });
  const map = createMapPanel();
  const stack = () => h("div", { class: "stack" });
  const [suiteFault, modelFault, runFault, idle, problems] = Array.from({ length: 5 }, stack);
  const [unfinished, verdict, summary, causes] = Array.from({ length: 4 }, stack);
  const state = h("strong", { role: "status" });
  const about = h("span");
  const progress = h("progress", { "aria-label": "Trials done" });
  const status = h("p", { class: "status", hidden: true }, state, about, progress);
  const updateControls = () => controls.update(running !== undefined, suite?.asks.length ?? 0);
  /** @type {() => Promise<Ask[]>} */
  const readSuite = async () => (await request(routeTo("/api/asks"))).asks;

  const askCost = latest(
    (/** @type {Cost} */ cost) =>
      controls.showCost(describeCost(cost.resumed ? "The rest of the suite" : "The suite", cost)),
    () => controls.showCost(""),
  );
  function estimate() {
    if (suite?.asks.length) askCost("/api/bench", { ...controls.settings(), estimate: true });
  }

  /** The last run's figures go at once, so that they can never pass for the next one's. */
  function clear() {
    views++;
    for (const part of [runFault, unfinished, verdict, summary, causes, about, problems]) fill(part);
    map.hide();
    idle.hidden = true;
    status.hidden = false;
  }

  /**
   * Adds what needs a look at the other runs and at the files.
   * @param {Run} shown
   * @param {string} [against] as for verdictOf
   */
  async function showStanding(shown, against) {
    const view = views;
    const { before, parts } = await verdictOf(shown, against, (id) => choose(String(id)));
    if (view === views) await history.update(shown.summary.run, before);
    if (view === views) fill(verdict, parts);
  }

  /**
   * @param {Run} shown
   * @param {boolean} wasJustLeft the server may not have noticed yet that the page hung up on it
   */
  async function offerToResume(shown, wasJustLeft) {
    const view = views;
    const { skipped, failed } = shown.summary.counts;
    if (!skipped && !failed) return;
    const body = requestOf(shown, controls.modelNamed(shown.summary.model));
    if (skipped && wasJustLeft) await released(Number(shown.summary.run), body).catch(() => {});
    const cost = await costToResume(shown, body);
    if (!cost || view !== views) return;
    const resume = () => start((signal) => run(body.asks, signal, body));
    fill(unfinished, resumeOffer(shown, cost, resume));
    estimate();
  }

  /**
   * @param {Ask[]} asks
   * @param {AbortSignal} signal
   * @param {object} [more] of the request
   * @returns {Promise<Run | undefined>}
   */
  async function run(asks, signal, more = {}) {
    const body = { ...controls.settings(), asks, ...more };
    /** @type {Menu} */
    const menu = await request(`/api/menu?${new URLSearchParams({ host: body.host ?? "" })}`);
    const results = asks.map(pendingResult);
    shownAsks = asks;
    clear();
    fill(problems, problemNotices(menu.problems));
    for await (const message of stream("/api/bench", body, signal)) {
      if (message.summary) {
        const update = /** @type {Run} */ (message);
        if (update.summary.run) underWay = { id: update.summary.run, body };
        const total = update.summary.asks * update.summary.trials;
        for (const result of update.results) results[result.index] = result;
        progress.value = 1 - update.summary.counts.skipped / (total || 1);
        about.textContent = describeRun(update.summary);
        fill(summary, summaryParts(update));
        map.show(menu.nodes, results, Boolean(update.caveat));
      }
      if (message.error) throw new Error(message.error);
      if (message.partial) continue;
      underWay = undefined;
      fill(causes, causeParts(message));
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
    const asks = written.length ? written : shownAsks;
    if (!asks) throw new Error("There is nothing to try it on: run an ask first, or start winnow with --asks.");
    const { setup } = await request("/api/bench", { ...controls.settings(), asks, estimate: true });
    const baseline = await findBaseline(setup);
    if (!baseline || !isCurrent(baseline, await request(routeTo("/api/menu")), asks)) await run(asks, signal);
    return run(asks, signal, { reword: { [node.id]: description } });
  }

  /** The run that was cancelled or that failed, as the server has stored it. */
  async function readCutShort() {
    if (!underWay) return undefined;
    const { id, body } = underWay;
    underWay = undefined;
    await released(id, body);
    return request(`/api/runs?run=${id}`);
  }

  /** @param {(signal: AbortSignal) => Promise<Run | undefined>} work */
  async function start(work) {
    if (running) return;
    const { signal } = (running = new AbortController());
    isBehindAddress = false;
    want("", undefined, "step");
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
      if (signal.aborted) state.textContent = "Stopping";
      else
        fill(
          runFault,
          failure("The run failed", error, () => start(work)),
        );
    }
    try {
      done ??= await readCutShort();
      if (done?.summary.run) want(String(done.summary.run), undefined, "amend");
      await (done ? Promise.all([showStanding(done), offerToResume(done, false)]) : history.update());
    } catch (error) {
      if (outcome !== "Failed") fill(runFault, failure("The run could not be read", error));
    }
    state.textContent = outcome;
    running = undefined;
    progress.hidden = true;
    history.element.inert = false;
    updateControls();
    estimate();
  }

  /**
   * @param {string} run
   * @param {string | undefined} against as for verdictOf
   * @param {"step" | "amend"} kind
   */
  function want(run, against, kind) {
    wanted = { run, against: against === "" ? NO_COMPARISON : (against ?? "") };
    record("bench", wanted, kind);
  }

  /**
   * @param {string} id
   * @param {string} [against] as for verdictOf
   */
  function choose(id, against) {
    want(id, against, "step");
    return showStored(id, against);
  }

  /** Shows the run that the address names, or else the newest. */
  async function showWanted() {
    const view = views;
    const { run, against } = stateOf("bench");
    const runs = await history.update();
    const id = run || String(runs[0]?.run ?? "");
    if (!id || running || view !== views) return;
    const stored = runs.find((other) => String(other.run) === id);
    if (stored) controls.adopt(stored);
    estimate();
    const comparison = against === NO_COMPARISON ? "" : against || undefined;
    want(id, comparison, "amend");
    await showStored(id, comparison, true);
  }

  /**
   * @param {string} id
   * @param {string} [against] as for verdictOf
   * @param {boolean} [wasJustLeft] as for offerToResume
   */
  async function showStored(id, against, wasJustLeft = false) {
    let view = ++views;
    try {
      /** @type {Run} */
      const stored = await request(`/api/runs?run=${encodeURIComponent(id || "last")}`);
      if (running || view !== views) return;
      clear();
      view = views;
      shownAsks = stored.results;
      progress.hidden = true;
      state.textContent = "Stored";
      about.textContent = `${new Date(stored.summary.created ?? 0).toLocaleString()} · ${describeRun(stored.summary)}`;
      fill(summary, summaryParts(stored));
      fill(causes, causeParts(stored));
      map.show(stored.items, stored.results, Boolean(stored.caveat));
      await Promise.all([showStanding(stored, against), offerToResume(stored, wasJustLeft)]);
    } catch (error) {
      if (running || view !== views) return;
      clear();
      status.hidden = true;
      fill(
        runFault,
        failure("The run could not be read", error, () => showStored(id, against)),
      );
    }
  }

  /**
   * @param {Suite | undefined} read
   * @param {unknown} [error]
   */
  function showSuite(read, error) {
    suite = read;
    // A server that is gone is reported once, with the selectors.
    fill(suiteFault, !read && !(error instanceof NoAnswer) && failure("The suite could not be read", error));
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
        isReachable = true;
        fill(modelFault, reply.warning && notice("warning", "Check the model's settings", [reply.warning]));
        controls.offerModels(reply.models);
      },
      (error) => {
        isReachable = !(error instanceof NoAnswer);
        fill(modelFault, failure("The selectors could not be listed", error));
      },
    ),
  ];

  async function refresh() {
    await Promise.all(refreshers.map((read) => read()));
    estimate();
    if (!isBehindAddress || !isReachable) return;
    isBehindAddress = false;
    await showWanted();
  }

  onNavigation(() => {
    const { run = "", against = "" } = stateOf("bench");
    if (screenInAddress() === "bench" && (run !== wanted.run || against !== wanted.against)) isBehindAddress = !running;
  });

  session.tryWording = (node, description) => {
    if (running) return false;
    start((signal) => tryWording(node, description, signal)).then(() => status.scrollIntoView({ block: "nearest" }));
    location.hash = addressOf("bench", stateOf("bench"));
    return true;
  };
  updateControls();
  const element = h("div", { class: "stack" }, heading("Does the right guidance get picked?", CAVEAT), [
    h("div", { class: "card" }, controls.element, history.element),
    suiteFault,
    modelFault,
    status,
    runFault,
    unfinished,
    verdict,
    summary,
    causes,
    idle,
    map.element,
    problems,
  ]);
  return { element, refresh };
}
