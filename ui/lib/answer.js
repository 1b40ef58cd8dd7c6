// The part of a screen that shows the answer to its question. Only the newest question is ever answered, and an old
// answer does not stay under a new one.
import { fill, h } from "./dom.js";
import { failure } from "./parts.js";

/** @import { Child } from "./dom.js" */

/** A quick answer takes the old one's place with no flicker between them. */
const WAITING_SHOWN_AFTER_MS = 350;

/**
 * @template Reply
 * @param {object} parts
 * @param {(reply: Reply) => (Child | Child[])[]} parts.draw
 * @param {string} parts.failureTitle
 * @param {string} parts.waiting
 * @param {(reply: Reply | undefined) => void} [parts.onChange] told what is shown; undefined while that is no answer
 */
export function createAnswer({ draw, failureTitle, waiting, onChange = () => {} }) {
  const element = h("div", { class: "stack answer", tabindex: -1 });
  let underWay = new AbortController();
  let shown = { question: "", reply: "" };
  let timer = 0;

  /** Drops the question that is under way, and marks what is shown as out of date. */
  function withdraw() {
    underWay.abort();
    shown = { question: "", reply: "" };
    element.ariaBusy = "true";
    onChange(undefined);
    timer ||= setTimeout(() => fill(element, h("p", { class: "waiting" }, waiting)), WAITING_SHOWN_AFTER_MS);
  }

  /** @param {(Child | Child[])[]} children */
  function settle(...children) {
    underWay.abort();
    clearTimeout(timer);
    timer = 0;
    element.ariaBusy = null;
    fill(element, ...children);
  }

  /**
   * To ask the same question again disturbs nothing, unless its answer has changed.
   * @param {string} question
   * @param {(signal: AbortSignal) => Promise<Reply>} load
   */
  async function ask(question, load) {
    if (question !== shown.question) withdraw();
    underWay.abort();
    const { signal } = (underWay = new AbortController());
    try {
      const reply = await load(signal);
      const text = JSON.stringify(reply);
      if (signal.aborted || text === shown.reply) return;
      settle(...draw(reply));
      shown = { question, reply: text };
      onChange(reply);
    } catch (error) {
      if (signal.aborted) return;
      withdraw();
      settle(failure(failureTitle, error, () => ask(question, load)));
    }
  }

  /** @param {(Child | Child[])[]} children for when there is no question */
  function clear(...children) {
    withdraw();
    settle(...children);
  }

  return { element, ask, withdraw, clear };
}
