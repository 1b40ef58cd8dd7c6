// The ways to take what is in the box. A new one is a file here and a row in VIEWS.
import { guessView } from "../guess.js";
import { patternView } from "./grep.js";
import { impactView } from "./impact.js";
import { mapView } from "./map.js";
import { taskView } from "./pack.js";
import { nameView } from "./read.js";
import { reviewView } from "./review.js";
import { traceView } from "./trace.js";

/** @import { Counted, Place, Question, View } from "../types.js" */
/** @typedef {{ view: string, reply: unknown, cost: Counted | undefined, budget: number, nearest: Place[] }} Answer */

/** @type {Record<string, View>} By their names in the address. */
export const VIEWS = {
  task: taskView,
  pattern: patternView,
  name: nameView,
  impact: impactView,
  trace: traceView,
  review: reviewView,
  map: mapView,
};

/**
 * @param {string} chosen a view, or "" to guess
 * @param {Omit<Question, "isGuess">} question with a budget of 0 for the view's own
 * @returns {Promise<Answer>}
 */
export async function answerTo(chosen, question) {
  let view = chosen || guessView(question.text);
  /** @type {Place[]} */
  let nearest = [];
  for (;;) {
    const budget = question.budget || VIEWS[view].budget;
    const loaded = await VIEWS[view].load({ ...question, budget, isGuess: !chosen });
    if (!("instead" in loaded)) return { view, budget, nearest, ...loaded };
    view = loaded.instead;
    nearest = loaded.nearest ?? [];
  }
}
