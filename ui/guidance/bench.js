// The bench screen: starts and cancels runs, and shows each as it grows.
import { request, stream, watcher } from "../lib/api.js";
import { counted, fill, h } from "../lib/dom.js";
import { code, emptyState, failure, field, heading, notice } from "../lib/parts.js";
import { createMapPanel } from "./map-panel.js";
import { problemNotices } from "./package.js";
import { pendingResult } from "./results.js";
import { describeRun, summaryParts } from "./summary.js";

/** @import { Ask, Menu, Run, Suite } from "./types.js" */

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
 * The form, which knows nothing of runs.
 * @param {{ onAsk: (ask: Ask) => void, onSuite: () => void, onCancel: () => void }} actions
 */
function createControls({ onAsk, onSuite, onCancel }) {
  const ask = h("textarea", { rows: 1, required: true, placeholder: "A task, as you would give it to an agent" });
  const expected = h("input", { placeholder: "optional: ids, with commas", spellcheck: "false" });
  const model = h("select");
  const trials = h("input", { type: "number", min: 1, max: 50, value: 8, required: true });
  const runAsk = h("button", {}, "Run ask");
  const runSuite = h("button", {
    class: "primary",
    type: "button",
    onclick: () => trials.reportValidity() && onSuite(),
  });
  const cancel = h("button", { type: "button", onclick: onCancel }, "Cancel");
  const element = h(
    "form",
    { class: "card controls" },
    h("div", { class: "row" }, field("Ask", ask), field("Expect", expected), runAsk),
    h("div", { class: "row" }, field("Selector", model), field("Trials", trials), runSuite, cancel),
  );
  element.addEventListener("submit", (event) => {
    event.preventDefault();
    const ids = expected.value.split(",").flatMap((id) => id.trim() || []);
    onAsk({ n: 1, title: "", ask: ask.value.trim(), expected: ids, poison: [] });
  });
  ask.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    runAsk.click();
  });
  return {
    element,
    settings: () => ({ model: model.value, trials: trials.valueAsNumber }),
    /** @param {string[]} names */
    offerModels(names) {
      const chosen = model.value;
      fill(
        model,
        names.map((name) => h("option", { selected: name === chosen }, name)),
      );
    },
    /**
     * @param {boolean} running
     * @param {number} suiteSize
     */
    update(running, suiteSize) {
      const hadFocus = [runAsk, runSuite, cancel].some((button) => button === document.activeElement);
      runSuite.textContent = suiteSize ? `Run suite (${suiteSize})` : "Run suite";
      runSuite.disabled = running || !suiteSize;
      runSuite.hidden = running;
      runAsk.disabled = running;
      const wasRunning = !cancel.hidden;
      cancel.hidden = !running;
      if (hadFocus && running !== wasRunning) (running ? cancel : suiteSize ? runSuite : runAsk).focus();
    },
  };
}

/** @returns {import("../lib/dom.js").Screen} */
export function benchScreen() {
  /** @type {Suite | undefined} */
  let suite;
  /** @type {AbortController | undefined} */
  let running;
  const controls = createControls({
    onAsk: (ask) => start(async () => [ask]),
    onSuite: () => start(async () => (await request("/api/asks")).asks),
    onCancel: () => running?.abort(),
  });
  const map = createMapPanel();
  const [suiteFault, modelFault, runFault, summary, idle, problems] = Array.from({ length: 6 }, () =>
    h("div", { class: "stack" }),
  );
  const state = h("strong", { role: "status" });
  const about = h("span");
  const progress = h("progress", { "aria-label": "Trials done" });
  const status = h("p", { class: "status", hidden: true }, state, about, progress);
  const updateControls = () => controls.update(running !== undefined, suite?.asks.length ?? 0);

  /**
   * @param {Ask[]} asks
   * @param {AbortSignal} signal
   */
  async function run(asks, signal) {
    /** @type {Menu} */
    const menu = await request("/api/menu");
    const results = asks.map(pendingResult);
    fill(problems, problemNotices(menu.problems));
    for await (const message of stream("/api/bench", { ...controls.settings(), asks }, signal)) {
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
    }
  }

  /** @param {() => Promise<Ask[]>} getAsks */
  async function start(getAsks) {
    if (running) return;
    const { signal } = (running = new AbortController());
    // The last run's figures go at once, so that they can never pass for this one's.
    for (const part of [runFault, summary, about, problems]) fill(part);
    map.hide();
    idle.hidden = true;
    status.hidden = progress.hidden = false;
    progress.removeAttribute("value");
    state.textContent = "Running";
    updateControls();
    try {
      await run(await getAsks(), signal);
      state.textContent = "Finished";
    } catch (error) {
      state.textContent = signal.aborted ? "Cancelled" : "Failed";
      if (!signal.aborted) fill(runFault, failure("The run failed", error));
    }
    running = undefined;
    progress.hidden = true;
    updateControls();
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
    watcher("/api/asks", showSuite, (error) => showSuite(undefined, error)),
    watcher(
      "/api/models",
      (reply) => {
        fill(modelFault, reply.warning && notice("warning", "Some settings were not read", [reply.warning]));
        controls.offerModels(reply.models);
      },
      (error) => fill(modelFault, failure("The selectors could not be listed", error)),
    ),
  ];
  updateControls();
  const element = h("div", { class: "stack" }, heading("Does the right guidance get picked?", CAVEAT), [
    controls.element,
    suiteFault,
    modelFault,
    status,
    runFault,
    summary,
    idle,
    map.element,
    problems,
  ]);
  return { element, refresh: async () => void (await Promise.all(refreshers.map((refresh) => refresh()))) };
}
