// What an answer costs an agent, with its exact text to copy or view. It stays in sight as the page scrolls.
import { counted, fill, h, separated } from "../lib/dom.js";
import { openDrawer } from "../lib/drawer.js";
import { bar, copyButton, verbatim } from "../lib/parts.js";

/** @import { Child } from "../lib/dom.js" */
/** @import { Counted } from "./types.js" */

/** @param {Child} control stands beside the total */
export function createCostBar(control) {
  let text = "";
  const total = h("p", { class: "total" });
  const copy = copyButton({ class: "primary" }, () => text);
  const showText = () => openDrawer("The exact text", () => [verbatim("What the agent reads", text)]);
  const view = h("button", { type: "button", "aria-label": "View the exact text", onclick: showText }, "View");
  return {
    element: h("div", { class: "cost-bar", role: "group", "aria-label": "What an agent reads" }, [
      total,
      control,
      view,
      copy,
    ]),
    /**
     * @param {Counted | undefined} reply none while there is no answer
     * @param {number} budget
     */
    show(reply, budget) {
      text = reply?.text ?? "";
      copy.disabled = view.disabled = !text;
      fill(
        total,
        h("strong", {}, reply ? counted(reply.tokens, "token") : "No answer"),
        reply && h("span", { class: "muted" }, ` of ${separated(budget)}`),
        bar((reply?.tokens ?? 0) / budget),
      );
    },
  };
}
