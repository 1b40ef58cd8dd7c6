// The two forms of a command's reply: JSON for the page to draw, and the text that an agent would get.

/** @import { Counted, Question } from "../types.js" */

/**
 * @param {Question} question
 * @param {string} route
 * @param {object} body
 * @returns {Promise<Counted>}
 */
export function costOf({ post, budget }, route, body) {
  return post(route, { ...body, budget, as_text: true });
}
