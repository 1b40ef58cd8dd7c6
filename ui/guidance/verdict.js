// What stands above a run's scores: its comparison with another, and any wording of it that no file has yet.
import { request } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { code } from "../lib/parts.js";
import { findBaseline } from "./baseline.js";
import { comparisonCard } from "./comparison.js";
import { writeControls } from "./reword.js";

/** @import { Comparison, Menu, MenuNode, Run } from "./types.js" */

/**
 * @param {Run} run
 * @param {string} id
 */
function wordingIn(run, id) {
  return run.items.find((item) => item.id === id)?.for;
}

/**
 * The items that the run tried with another description than their files have now.
 * @param {Run} run
 */
async function unwritten(run) {
  const { reworded, host = "" } = run.summary;
  if (!reworded.length) return [];
  /** @type {Menu} */
  const menu = await request(`/api/menu?${new URLSearchParams({ host })}`).catch(() => ({ nodes: [] }));
  return menu.nodes.filter((node) => reworded.includes(node.id) && node.for !== wordingIn(run, node.id));
}

/**
 * @param {MenuNode} node
 * @param {Run | undefined} baseline
 * @param {(run: number) => void} onShow
 */
function unwrittenNotice(node, baseline, onShow) {
  const id = baseline?.summary.run;
  return h(
    "div",
    { class: "notice offer" },
    h(
      "p",
      {},
      h("strong", {}, "The scores below are not those of your files. "),
      "They are for a wording of ",
      code(node.id),
      " that is only on trial.",
    ),
    id && h("button", { type: "button", onclick: () => onShow(id) }, `Show run ${id}, without it`),
  );
}

/**
 * @param {Run} run
 * @param {string | undefined} against a run's id, or "" for none; by default, a run with a wording on trial is set
 *   against its baseline
 * @param {(run: number) => void} onShow
 */
export async function verdictOf(run, against, onShow) {
  const { summary } = run;
  const baseline = summary.reworded.length ? await findBaseline(summary, summary.run) : undefined;
  const before = against ?? (summary.counts.skipped ? undefined : baseline?.summary.run);
  /** @type {Comparison | undefined} */
  const comparison =
    before && summary.run ? await request(`/api/compare?before=${before}&after=${summary.run}`) : undefined;
  const nodes = await unwritten(run);
  const notices = nodes.map((node) => unwrittenNotice(node, baseline, onShow));
  const actions = nodes.map((node, index) => {
    // The server then refuses to write over an edit that was made since the baseline.
    const was = (baseline && wordingIn(baseline, node.id)) ?? node.for ?? "";
    const change = { description: wordingIn(run, node.id) ?? "", was, host: summary.host };
    return writeControls(node, change, () => notices[index].remove());
  });
  const card = comparison ? comparisonCard(comparison, actions) : h("div", { class: "card panel" }, actions);
  return { before: comparison?.before.run, parts: comparison || nodes.length ? [card, ...notices] : [] };
}
