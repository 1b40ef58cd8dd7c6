// The code screen: one box, the way that it is taken, and the answer. Its whole state is in the address.
import { onNavigation, record, stateOf } from "../lib/address.js";
import { createAnswer } from "../lib/answer.js";
import { request } from "../lib/api.js";
import { createCostBar } from "./cost-bar.js";
import { fill, h } from "../lib/dom.js";
import { choices, code, emptyState, field, heading } from "../lib/parts.js";
import { guessView } from "./guess.js";
import { arrive, noteDepartures } from "./trail.js";
import { nearestNames } from "./views/read.js";
import { VIEWS, answerTo } from "./views/views.js";

/** @import { State } from "../lib/address.js" */
/** @import { Answer } from "./views/views.js" */

const TYPING_PAUSE_MS = 220;
const PLACEHOLDER = "A task, a pattern, a name or path:line";

function asked() {
  const { q = "", as = "", budget, line, path = "", repo = "" } = stateOf("code");
  const chosen = Object.hasOwn(VIEWS, as) ? as : "";
  return { text: q.trim(), chosen, budget: Number(budget) || 0, line: Number(line) || 0, path, repo };
}

/** @returns {import("../lib/dom.js").Screen} */
export function codeScreen() {
  const box = h("textarea", { rows: 1, spellcheck: "false", autocapitalize: "off", enterkeyhint: "search" });
  const budget = h("input", { type: "range", min: 200, max: 12000, step: 100 });
  const repos = h("select", {}, h("option", { value: "" }, "This project"));
  const repoField = field("Repository", repos);
  const status = h("p", { class: "muted taken", role: "status" });
  const titles = Object.fromEntries(Object.entries(VIEWS).map(([name, view]) => [name, view.title]));
  const views = choices("Take it as", { "": "Auto", ...titles }, chooseView);
  const costBar = createCostBar(field("Budget", budget));
  const answer = createAnswer({
    draw: (/** @type {Answer} */ { view, reply, nearest }) => [nearestNames(nearest), ...VIEWS[view].draw(reply)],
    failureTitle: "There is no answer",
    waiting: "Searching… The first search in a repository indexes it, which can take some seconds.",
    onChange: showAnswer,
  });
  let pause = 0;
  /** Typing is one step for Back, until Enter or a link ends it. */
  let isTyping = false;
  let hasNavigated = false;
  /** The view that the user chose. Unlike one that a link set, it holds for new text. */
  let ownView = "";

  /** @param {Answer} [shown] */
  function showAnswer(shown) {
    const { text, chosen, budget: chosenBudget } = asked();
    const name = shown?.view ?? (chosen || guessView(text));
    const view = VIEWS[name];
    budget.valueAsNumber = chosenBudget || view.budget;
    box.placeholder = chosen ? view.placeholder : PLACEHOLDER;
    views.show(chosen, name);
    costBar.show(shown?.cost, chosenBudget || view.budget);
    fill(status, !chosen && text ? [`Taken as ${view.noun}, like `] : ["Like "], code(view.command));
    if (!shown || !hasNavigated || !answer.element.checkVisibility()) return;
    hasNavigated = false;
    arrive(answer.element);
  }

  async function update() {
    clearTimeout(pause);
    const { text, chosen, repo, ...rest } = asked();
    if (!text && chosen && !VIEWS[chosen].takesNothing) {
      answer.clear(emptyState("Type in the box", VIEWS[chosen].placeholder));
      return;
    }
    await answer.ask(JSON.stringify(asked()), (signal) =>
      answerTo(chosen, { text, ...rest, post: (path, body) => request(path, { ...body, repo }, signal) }),
    );
  }

  /**
   * @param {State} changes
   * @param {"step" | "amend"} kind
   * @param {number} [pauseMs] for a control that changes many times in a row
   */
  function change(changes, kind, pauseMs = 0) {
    isTyping = hasNavigated = false;
    record("code", changes, kind);
    answer.withdraw();
    clearTimeout(pause);
    pause = setTimeout(update, pauseMs);
  }

  /**
   * A review takes a revision and a map a folder, which what was typed for another view is not.
   * @param {string} as
   */
  function chooseView(as) {
    if (VIEWS[as]?.takesNothing && guessView(box.value.trim()) !== as) box.value = "";
    ownView = as;
    change({ as, q: box.value, budget: "", path: "" }, "step");
  }

  /** @param {string} root */
  function offerRepository(root) {
    const isOffered = [...repos.options].some((option) => option.value === root);
    if (!isOffered) repos.append(h("option", { value: root }, root));
  }

  async function listRepositories() {
    const reply = await request("/status?limit=0").catch(() => ({ repos: [] }));
    for (const { root } of reply.repos) offerRepository(root ?? "");
  }

  box.addEventListener("input", () => {
    change({ q: box.value, as: ownView, line: "", path: "" }, isTyping ? "amend" : "step", TYPING_PAUSE_MS);
    isTyping = true;
  });
  box.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    isTyping = false;
    update();
  });
  budget.addEventListener("input", () => change({ budget: budget.value }, "amend", TYPING_PAUSE_MS));
  repos.addEventListener("change", () => change({ repo: repos.value, path: "" }, "step"));
  noteDepartures(answer.element);
  onNavigation(() => {
    isTyping = false;
    hasNavigated = true;
    const { text, chosen } = asked();
    const awaitsText = chosen && !text && !VIEWS[chosen].takesNothing;
    ownView = awaitsText || chosen === ownView ? chosen : "";
    box.value = stateOf("code").q ?? "";
    offerRepository(asked().repo);
    repos.value = asked().repo;
  });
  return {
    element: h(
      "div",
      { class: "stack" },
      heading("What an agent would read", "Search, then follow any name, path or line number."),
      h("div", { class: "row task" }, field("Search", box), repoField),
      h("div", { class: "ways" }, views.element, status),
      costBar.element,
      answer.element,
    ),
    refresh: async () => void (await Promise.all([update(), listRepositories()])),
  };
}
