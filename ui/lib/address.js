// The address holds each screen's state, as in #code?q=send&budget=800, so that reload, Back and a bookmark work.
// A screen that is not shown keeps its last state, and its link in the frame leads back to that.

/** @typedef {Record<string, string | undefined>} State An empty value is left out. */

/** @type {Map<string, State>} */
const states = new Map();
/** @type {(() => void)[]} */
const navigationListeners = [];
/** @type {(() => void)[]} */
const changeListeners = [];

export function screenInAddress() {
  return location.hash.slice(1).split("?")[0];
}

/**
 * @param {string} screen
 * @returns {State}
 */
export function stateOf(screen) {
  return states.get(screen) ?? {};
}

/**
 * @param {string} screen
 * @param {State} state
 */
export function addressOf(screen, state) {
  const pairs = Object.entries(state).flatMap(([key, value]) => (value ? [[key, value]] : []));
  // A path is easier to read in an address with these two as they are.
  const query = new URLSearchParams(pairs).toString().replace(/%2F|%3A/g, decodeURIComponent);
  return query ? `#${screen}?${query}` : `#${screen}`;
}

/**
 * Records what the screen shows. It is no navigation: the screen has changed by itself.
 * @param {string} screen
 * @param {State} changes
 * @param {"step" | "amend"} kind Back undoes a step.
 */
export function record(screen, changes, kind) {
  const before = addressOf(screen, stateOf(screen));
  states.set(screen, { ...stateOf(screen), ...changes });
  const address = addressOf(screen, stateOf(screen));
  if (address === before) return;
  if (screen === screenInAddress()) history[kind === "step" ? "pushState" : "replaceState"](null, "", address);
  for (const listener of changeListeners) listener();
}

/** @param {() => void} listener called at the start, and after a link, Back or Forward */
export function onNavigation(listener) {
  navigationListeners.push(listener);
}

/** @param {() => void} listener called whenever a screen's state may have changed */
export function onChange(listener) {
  changeListeners.push(listener);
}

export function followAddress() {
  const screen = screenInAddress();
  states.set(screen, Object.fromEntries(new URLSearchParams(location.hash.slice(`#${screen}?`.length))));
  for (const listener of [...navigationListeners, ...changeListeners]) listener();
}

/**
 * Keeps a control's value in the address. A navigation sets it as a user would, so its own listeners hear of it.
 * @template {HTMLInputElement | HTMLSelectElement} Control
 * @param {string} screen
 * @param {string} key
 * @param {Control} control with the value that it has when the address says nothing
 */
export function inAddress(screen, key, control) {
  const usual = control.value;
  const isChoice = control instanceof HTMLSelectElement;
  control.addEventListener("input", () => {
    record(screen, { [key]: control.value === usual ? "" : control.value }, isChoice ? "step" : "amend");
  });
  onNavigation(() => {
    const wanted = stateOf(screen)[key] || usual;
    if (control.value === wanted) return;
    control.value = wanted;
    if (isChoice && control.selectedIndex < 0) control.value = usual;
    control.dispatchEvent(new Event(isChoice ? "change" : "input"));
  });
  return control;
}
