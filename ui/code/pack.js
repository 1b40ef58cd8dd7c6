// The code screen: the pack that an agent would get for a task, why each item is there, and where the tokens went.
import { latest, request } from "../lib/api.js";
import { counted, fill, h } from "../lib/dom.js";
import { openDrawer } from "../lib/drawer.js";
import { bar, code, costs, emptyState, failure, field, heading, notice, tag, tile, verbatim } from "../lib/parts.js";

/** @typedef {{ text: string, tokens: number }} Counted */
/**
 * @typedef {object} Item
 * @property {string} path
 * @property {string} label
 * @property {string} kind
 * @property {[number, number]} lines
 * @property {string} why
 * @property {number} relative_score
 * @property {boolean} included
 * @property {boolean} covered
 * @property {boolean} cut_by_budget
 * @property {Counted} code
 * @property {Counted} links
 */
/**
 * @typedef {object} Pack
 * @property {string} root
 * @property {number} budget
 * @property {string} match
 * @property {string} advice
 * @property {Counted} pack
 * @property {Counted} uses
 * @property {Item[]} items
 */

const TYPING_PAUSE_MS = 120;

/** @param {Item} item */
function place({ path, lines }) {
  return `${path}:${lines[0]}-${lines[1]}`;
}

/** @param {Item} item */
function reasons(item) {
  const score = `${Math.round(100 * item.relative_score)}% of the best score`;
  return [tag(item.why, "good"), tag(score), item.cut_by_budget && tag("cut by the budget", "warn")];
}

/** @param {Item} item */
function itemCard(item) {
  const source = item.code.text.split("\n").slice(1, -1);
  const lines = source.map((line) => {
    const [, number, text] = /^(\d*) ?(.*)$/s.exec(line) ?? [];
    return h("span", { "data-line": number }, `${text}\n`);
  });
  return h(
    "article",
    { class: "card item" },
    h(
      "header",
      { class: "toolbar" },
      h("h2", {}, item.label || item.kind),
      code(place(item)),
      h("p", { class: "chips" }, reasons(item)),
    ),
    lines.length > 0 && h("pre", { class: "source", tabindex: 0 }, lines),
    item.links.text && h("pre", { class: "links" }, item.links.text),
  );
}

/** @param {Counted} uses */
function usesCard({ text }) {
  const [title, ...lines] = text.split("\n");
  return h(
    "article",
    { class: "card item" },
    h("header", { class: "toolbar" }, h("h2", {}, title.replace("## u", "U"))),
    h("pre", { class: "links", tabindex: 0 }, lines.join("\n")),
  );
}

/** @param {Pack} pack */
function spending({ pack, uses, items }) {
  const shown = items.filter((item) => item.included);
  const rows = shown.map((item) => ({ name: item.label || place(item), tokens: item.code.tokens }));
  rows.push({ name: "callers and callees", tokens: shown.reduce((sum, item) => sum + item.links.tokens, 0) });
  rows.push({ name: "uses", tokens: uses.tokens });
  rows.push({ name: "notes and spacing", tokens: rows.reduce((rest, row) => rest - row.tokens, pack.tokens) });
  return costs(
    "Where the tokens went",
    rows.filter((row) => row.tokens !== 0),
  );
}

/** @param {Item[]} items */
function leftOut(items) {
  const rows = items
    .filter((item) => !item.included && !item.covered)
    .map((item) =>
      h(
        "li",
        { title: place(item) },
        code(item.label || place(item)),
        h("span", {}, item.cut_by_budget ? "no room" : "weaker"),
        bar(item.relative_score),
      ),
    );
  return rows.length > 0 && h("div", { class: "card ranking" }, h("h2", {}, "Left out"), h("ol", {}, rows));
}

/** @param {Pack} reply */
function packView(reply) {
  const { pack, budget, items, uses, match, advice } = reply;
  if (!items.length && !uses.text) return [emptyState("No match", advice)];
  const shown = items.filter((item) => item.included);
  const showText = () => openDrawer("The pack", () => [verbatim("What the agent reads", pack.text)]);
  return [
    match === "weak" && notice("warning", "Weak match", [advice]),
    h(
      "div",
      { class: "with-aside" },
      h("div", { class: "stack" }, shown.map(itemCard), uses.text && usesCard(uses)),
      h(
        "aside",
        { class: "stack" },
        h(
          "dl",
          { class: "tiles" },
          tile("Tokens", pack.tokens, `of a budget of ${budget}`, { share: pack.tokens / budget }),
          tile("Items", shown.length, `of ${counted(items.length, "hit")}`),
        ),
        spending(reply),
        leftOut(items),
        h("button", { type: "button", onclick: showText }, "View the exact text"),
      ),
    ),
  ];
}

/** @returns {import("../lib/dom.js").Screen} */
export function codeScreen() {
  const result = h("div", { class: "stack" });
  const status = h("p", { class: "muted", role: "status" });
  const task = h("textarea", { rows: 1, placeholder: "Who retries a failed upload? A name or a traceback works too." });
  const budget = h("input", { type: "range", min: 200, max: 12000, step: 100, value: 3000 });
  const budgetText = h("output", {}, budget.value);
  const repos = h("select", {}, h("option", { value: "" }, "This project"));
  const ask = latest(
    (/** @type {Pack} */ reply) => {
      status.textContent = `From ${reply.root.split("/").at(-1)}`;
      status.title = reply.root;
      fill(result, packView(reply));
    },
    (error) => fill(result, failure("No pack could be made", error)),
  );
  let pause = 0;

  async function update() {
    budgetText.textContent = budget.value;
    if (task.value.trim()) {
      result.ariaBusy = "true";
      await ask("/api/pack", { query: task.value, budget: budget.value, repo: repos.value });
      result.ariaBusy = null;
    } else {
      await ask();
      fill(result, emptyState("Type a task", "The first one in a repository indexes it, which can take some seconds."));
    }
  }

  async function listRepositories() {
    const reply = await request("/status?limit=0").catch(() => ({ repos: [] }));
    for (const { root } of reply.repos) {
      if (root && ![...repos.options].some((option) => option.value === root)) {
        repos.append(h("option", { value: root }, root));
      }
    }
  }

  task.addEventListener("input", () => {
    clearTimeout(pause);
    pause = setTimeout(update, TYPING_PAUSE_MS);
  });
  budget.addEventListener("input", update);
  repos.addEventListener("change", update);
  return {
    element: h(
      "div",
      { class: "stack" },
      heading("What an agent would read", ["The same pack as ", code("winnow context"), " prints."], status),
      h(
        "div",
        { class: "row task" },
        field("Task", task),
        field("Budget", budget),
        budgetText,
        field("Repository", repos),
      ),
      result,
    ),
    refresh: async () => void (await Promise.all([update(), listRepositories()])),
  };
}
