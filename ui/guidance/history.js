// The stored runs: which one is shown, which it is compared with, and its reports.
import { request } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { field } from "../lib/parts.js";
import { decimal } from "./figures.js";
import { runName } from "./results.js";

/** @import { StoredRun } from "./types.js" */

const FORMATS = { html: "HTML", markdown: "Markdown", junit: "JUnit", json: "JSON" };

/**
 * @param {string} run
 * @param {string} format
 */
async function download(run, format) {
  const { file, text } = await request(`/api/export?run=${run}&format=${format}`);
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  h("a", { href, download: file }).click();
  URL.revokeObjectURL(href);
}

/** @param {{ onChoose: (run: string, against?: string) => void, onError: (error: unknown, retry: () => void) => void }} actions */
export function createHistory({ onChoose, onError }) {
  /** A comparison that the user chose holds for the next run shown; one that the page chose does not. */
  let chosenAgainst = "";
  /** @type {HTMLSelectElement} */
  const shown = h("select", { onchange: () => onChoose(shown.value, chosenAgainst || undefined) });
  /** @type {HTMLSelectElement} */
  const against = h("select", { onchange: () => onChoose(shown.value, (chosenAgainst = against.value)) });
  /** @param {string} format */
  function save(format) {
    if (shown.value) download(shown.value, format).catch((error) => onError(error, () => save(format)));
  }
  const buttons = Object.entries(FORMATS).map(([format, name]) =>
    h("button", { class: "quiet", type: "button", onclick: () => save(format) }, name),
  );
  const element = h(
    "div",
    { class: "toolbar history", hidden: true },
    field("Stored run", shown),
    field("Compare with", against),
    h("p", { class: "muted" }, "Report ", buttons),
  );
  return {
    element,
    /**
     * Lists the runs afresh, and gives them, the newest first.
     * @param {number} [run] to show as chosen
     * @param {number} [baseline]
     */
    async update(run, baseline) {
      /** @type {StoredRun[]} */
      const runs = (await request("/api/runs").catch(() => ({ runs: [] }))).runs;
      /** @type {(chosen: number | undefined) => HTMLElement[]} */
      const options = (chosen) =>
        runs.map((stored) =>
          h(
            "option",
            { value: stored.run, selected: stored.run === chosen },
            `${runName(stored)} · ${stored.finished ? `match ${decimal(stored.match?.value)}` : "unfinished"}`,
          ),
        );
      fill(shown, h("option", { value: "", disabled: true, selected: true }, "Choose one"), options(run));
      fill(against, h("option", { value: "" }, "Nothing"), options(baseline));
      if (against.value !== chosenAgainst) chosenAgainst = "";
      element.hidden = !runs.length;
      return runs;
    },
  };
}
