// The savings screen: what winnow gain counts, for the files that this server may show.
import { addressOf, inAddress } from "../lib/address.js";
import { createAnswer } from "../lib/answer.js";
import { request } from "../lib/api.js";
import { counted, h } from "../lib/dom.js";
import { costs, emptyState, field, heading, prose, tile } from "../lib/parts.js";
import { plot } from "./plot.js";

/** @typedef {{ reads: number, raw_tokens: number, saved_tokens: number }} Row */
/**
 * @typedef {object} Gain
 * @property {number} period
 * @property {Row} total
 * @property {Row} estimated
 * @property {Row} offered
 * @property {import("./plot.js").Day[]} days
 * @property {(Row & { source: string })[]} files
 */

const PERIODS = [7, 30, 90, 365];
const USUAL_PERIOD = 30;
const FILES_MAX = 12;

/** @param {Gain} gain */
function gainParts({ period, total, estimated, offered, days, files }) {
  if (!total.reads) {
    const advice =
      "A saving is counted when the hook swaps a data file for its sidecar. `winnow doctor` checks the hooks.";
    return [emptyState("No read was swapped in that time", prose(advice))];
  }
  const share = total.saved_tokens / (total.raw_tokens || 1);
  const rows = files.slice(0, FILES_MAX).map(({ source, saved_tokens }) => ({
    name: source.split("/").slice(-2).join("/"),
    tokens: saved_tokens,
    href: addressOf("data", { file: source }),
  }));
  return [
    h(
      "dl",
      { class: "tiles" },
      tile("Saved", total.saved_tokens, `of ${counted(total.raw_tokens, "token")}`),
      tile("Share", `${Math.round(100 * share)}%`, "of what the files would have cost", { share }),
      tile("Reads", total.reads, `of ${counted(files.length, "file")}`),
      estimated.reads > 0 && tile("Estimated", estimated.saved_tokens, "of the saved, without the model's tokenizer"),
      offered.reads > 0 && tile("Not counted", offered.saved_tokens, "in sidecars that were only offered"),
    ),
    h("div", { class: "with-aside" }, plot(days, period), costs("Saved by file", rows)),
  ];
}

/** @returns {import("../lib/dom.js").Screen} */
export function savingsScreen() {
  const options = PERIODS.map((days) => h("option", { value: days, selected: days === USUAL_PERIOD }, `${days} days`));
  const periods = inAddress("savings", "days", h("select", { onchange: refresh }, options));
  const answer = createAnswer({
    draw: gainParts,
    failureTitle: "The savings could not be read",
    waiting: "Adding up…",
  });

  /** @returns {Promise<void>} */
  function refresh() {
    const period = Number(periods.value);
    return answer.ask(periods.value, async (signal) => ({
      period,
      ...(await request("/api/gain", { days: period }, signal)),
    }));
  }

  const lead = prose("What `winnow gain` counts, for the files that this server can reach.");
  return {
    element: h("div", { class: "stack" }, heading("Tokens saved", lead, field("The last", periods)), answer.element),
    refresh,
  };
}
