// The data screen: what each format costs for one local file, and the winning sidecar beside its source.
import { latest, watcher } from "../lib/api.js";
import { counted, fill, h, matches } from "../lib/dom.js";
import { code, costs, emptyState, failure, heading, notice, searchBox, tile } from "../lib/parts.js";

/** @typedef {{ text: string, truncated: boolean }} Head */
/** @typedef {{ root: string, truncated: boolean, files: { path: string, name: string, bytes: number }[] }} Listing */
/**
 * @typedef {object} Result
 * @property {string} source_name
 * @property {string} decision
 * @property {boolean} selected
 * @property {string} selected_format
 * @property {number} raw_tokens
 * @property {number} selected_tokens
 * @property {number} savings_ratio
 * @property {string} token_counter_label
 * @property {{ name: string, total_tokens: number }[]} [candidates]
 */
/** @typedef {{ result: Result, source: Head, sidecar?: Head }} Selection */

/** @type {Record<string, string>} */
const REASONS = {
  too_large: "It is too large to re-encode. winnow preview sketches such a file.",
  raw_best: "No format costs fewer tokens than the file itself.",
  below_threshold: "The best format saves too small a share.",
  below_min_saved_tokens: "The best format saves too few tokens.",
};
const SIZE = new Intl.NumberFormat("en", { notation: "compact", style: "unit", unit: "byte", unitDisplay: "narrow" });

/**
 * @param {string} title
 * @param {Head} head
 */
function pane(title, { text, truncated }) {
  return h(
    "figure",
    { class: "verbatim pane", "aria-label": title },
    h("figcaption", {}, title, truncated && h("span", {}, "only its start is shown")),
    h("pre", { tabindex: 0 }, text),
  );
}

/** @param {Result} result */
function figures(result) {
  const share = result.selected ? result.savings_ratio : 0;
  const candidates = (result.candidates ?? []).toSorted((a, b) => a.total_tokens - b.total_tokens);
  return h(
    "div",
    { class: "pair" },
    h(
      "dl",
      { class: "tiles" },
      tile(
        "Source",
        result.raw_tokens,
        `${result.raw_tokens === 1 ? "token" : "tokens"}, ${result.token_counter_label}`,
      ),
      result.selected &&
        tile("Sidecar", result.selected_tokens, `tokens as ${result.selected_format}, with its legend`),
      tile("Saved", `${Math.round(100 * share)}%`, result.selected ? "decoded and compared with the source" : "", {
        share,
      }),
    ),
    costs(
      "Tokens in each format",
      candidates.map(({ name, total_tokens }) => ({ name, tokens: total_tokens })),
    ),
  );
}

/** @param {Selection} selection */
function selectionView({ result, source, sidecar }) {
  return [
    !result.selected && notice("warning", "An agent reads this file as it is", [REASONS[result.decision]]),
    result.decision !== "too_large" && figures(result),
    h("div", { class: "pair" }, pane(result.source_name, source), sidecar && pane("Sidecar", sidecar)),
  ];
}

/** @returns {import("../lib/dom.js").Screen} */
export function dataScreen() {
  const list = h("div", { class: "files" });
  const view = h("div", { class: "stack" }, emptyState("Choose a file", "Or type a path and press Enter."));
  const search = searchBox("Filter, or type a path", showFiles);
  const ask = latest(
    (/** @type {Selection} */ reply) => fill(view, selectionView(reply)),
    (error) => fill(view, failure("The file could not be read", error)),
  );
  /** @type {Listing} */
  let listing = { root: "", truncated: false, files: [] };
  let chosen = "";

  /** @param {string} path */
  async function choose(path) {
    chosen = path;
    for (const button of list.querySelectorAll("button")) button.ariaCurrent = String(button.value === path);
    view.ariaBusy = "true";
    await ask("/api/sidecar", { path });
    view.ariaBusy = null;
  }

  function showFiles() {
    const found = listing.files.filter((file) => matches(search.value, [file.name]));
    fill(
      list,
      found.map(({ path, name, bytes }) =>
        h(
          "button",
          { type: "button", value: path, "aria-current": String(path === chosen), onclick: () => choose(path) },
          code(name),
          h("small", {}, SIZE.format(bytes)),
        ),
      ),
      !found.length && h("p", { class: "muted" }, "No JSON, JSONL, CSV or TSV file is listed."),
      listing.truncated && h("p", { class: "muted" }, `Only ${counted(listing.files.length, "file")} are listed.`),
    );
  }

  search.addEventListener("keydown", (event) => {
    const typed = search.value.trim();
    if (event.key !== "Enter" || !typed) return;
    choose(list.querySelector("button")?.value ?? (/^[/~]/.test(typed) ? typed : `${listing.root || "."}/${typed}`));
  });
  const readListing = watcher(
    "/api/files",
    (reply) => {
      listing = reply;
      showFiles();
    },
    (error) => fill(list, failure("No files could be listed", error)),
  );
  return {
    element: h(
      "div",
      { class: "stack" },
      heading("The same data in fewer tokens", "Files are read from this machine, and never changed."),
      h("div", { class: "with-list" }, h("div", { class: "card" }, h("div", { class: "toolbar" }, search), list), view),
    ),
    refresh: async () => void (await Promise.all([readListing(), chosen && choose(chosen)])),
  };
}
