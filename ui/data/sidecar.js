// What each format costs for a file, and the winning sidecar beside its source.
import { h } from "../lib/dom.js";
import { costs, notice, tile } from "../lib/parts.js";

/** @typedef {{ text: string, truncated: boolean }} Head */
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
  too_large: "It is too large to re-encode, but it can be previewed and queried.",
  raw_best: "No format costs fewer tokens than the file itself.",
  below_threshold: "The best format saves too small a share.",
  below_min_saved_tokens: "The best format saves too few tokens.",
};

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
export function selectionView({ result, source, sidecar }) {
  return [
    !result.selected && notice("warning", "An agent reads this file as it is", [REASONS[result.decision]]),
    result.decision !== "too_large" && figures(result),
    h("div", { class: "pair" }, pane(result.source_name, source), sidecar && pane("Sidecar", sidecar)),
  ];
}
