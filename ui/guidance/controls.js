// The bench's form, which knows nothing of runs.
import { fill, h, separated } from "../lib/dom.js";
import { field } from "../lib/parts.js";
import { session } from "./session.js";

/** @import { Ask, Setup } from "./types.js" */

/**
 * Run and Cancel take each other's place, so the second click of a double click would undo the first.
 * @param {() => unknown} action
 * @returns {(event: MouseEvent) => unknown}
 */
function onFirstClick(action) {
  return (event) => event.detail <= 1 && action();
}

/**
 * @param {{ onAsk: (ask: Ask) => void, onSuite: () => void, onCancel: () => void, onChange: () => void }} actions
 */
export function createControls({ onAsk, onSuite, onCancel, onChange }) {
  const ask = h("textarea", { rows: 1, required: true, placeholder: "A task, as you would give it to an agent" });
  const expected = h("input", { placeholder: "optional: ids, or none", spellcheck: "false" });
  const model = h("select", { onchange: onChange });
  const trials = h("input", { type: "number", min: 1, max: 50, value: 8, required: true, onchange: onChange });
  const shuffle = h("input", { type: "checkbox", onchange: onChange });
  const cost = h("p", { class: "muted cost" });
  const runAsk = h("button", {}, "Run ask");
  const runSuite = h("button", {
    class: "primary",
    type: "button",
    onclick: onFirstClick(() => trials.reportValidity() && onSuite()),
  });
  const cancel = h("button", { type: "button", onclick: onFirstClick(onCancel) }, "Cancel");
  const element = h(
    "form",
    { class: "controls" },
    h("div", { class: "row" }, field("Ask", ask), field("Expect", expected), runAsk),
    h(
      "div",
      { class: "row settings" },
      field("Selector", model),
      field("Trials", trials),
      h("label", { class: "check" }, shuffle, "Shuffle"),
      runSuite,
      cancel,
    ),
    cost,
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
  let isEdited = false;
  element.addEventListener("input", () => (isEdited = true));
  /**
   * An agent is offered with its model, as in "claude:sonnet", and a run records the two apart.
   * @param {string} selector
   */
  const offered = (selector) => [...model.options].find((option) => option.value.split(":")[0] === selector)?.value;
  return {
    element,
    /** @param {string} selector */
    modelNamed: (selector) => offered(selector) ?? selector,
    /**
     * Takes a run's settings, unless the user has begun to choose others.
     * @param {Setup} setup
     */
    adopt(setup) {
      const name = offered(setup.model);
      if (isEdited || !name) return;
      model.value = name;
      trials.valueAsNumber = setup.trials;
      shuffle.checked = setup.seed !== undefined;
    },
    settings: () => ({
      model: model.value,
      trials: trials.valueAsNumber,
      shuffle: shuffle.checked,
      host: session.host,
    }),
    /** @param {string} text */
    showCost: (text) => void (cost.textContent = text),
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
      runSuite.textContent = suiteSize ? `Run suite (${separated(suiteSize)})` : "Run suite";
      runSuite.disabled = running || !suiteSize;
      runSuite.hidden = running;
      runAsk.disabled = running;
      const wasRunning = !cancel.hidden;
      cancel.hidden = !running;
      if (hadFocus && running !== wasRunning) (running ? cancel : suiteSize ? runSuite : runAsk).focus();
    },
  };
}
