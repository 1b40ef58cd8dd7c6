// Lines of source, highlighted. Each line's number opens the definition that holds it.
import { h } from "../lib/dom.js";
import { highlight } from "./highlight.js";
import { hrefToCode } from "./links.js";

/** @import { Token } from "./highlight.js" */
/** @import { Passage } from "./types.js" */
/**
 * @typedef {object} Row
 * @property {string} text
 * @property {number} [line]
 * @property {"added" | "removed" | "marked" | "note"} [look] a note is no source
 * @property {Map<string, string>} [targets] the address that each of some names leads to
 * @property {RegExp} [match] what to mark; it has the flag g
 */

const SIGNS = new Map(Object.entries({ added: "+", removed: "−" }));
const WORD = /([\p{L}\p{N}_$]+)/u;

/** @param {string} text */
export function linesOf(text) {
  return text ? text.replace(/\n$/, "").split("\n") : [];
}

/**
 * @param {Token} token
 * @param {Row} row
 */
function withLinks({ text, scope }, { targets }) {
  if (!targets || scope === "comment" || scope === "string") return [text];
  return text.split(WORD).map((word) => (targets.has(word) ? h("a", { href: targets.get(word) }, word) : word));
}

/**
 * A match may cross tokens, so each token marks its own share.
 * @param {Token} token
 * @param {number} offset of the token in its line
 * @param {RegExpMatchArray[]} matches
 */
function withMarks({ text }, offset, matches) {
  const parts = [];
  let done = 0;
  for (const { index = 0, 0: matched } of matches) {
    const start = Math.max(index - offset, done);
    const end = Math.min(index + matched.length - offset, text.length);
    if (start >= end) continue;
    parts.push(text.slice(done, start), h("mark", {}, text.slice(start, end)));
    done = end;
  }
  return [...parts, text.slice(done)];
}

/**
 * @param {string} path
 * @param {Row} row
 * @param {Token[]} tokens
 * @param {boolean} isTabStop
 */
function rowElement(path, row, tokens, isTabStop) {
  const matches = row.match && [...row.text.matchAll(row.match)];
  let offset = 0;
  const parts = tokens.flatMap((token) => {
    const content = matches ? withMarks(token, offset, matches) : withLinks(token, row);
    offset += token.text.length;
    return token.scope ? [h("span", { class: `token-${token.scope}` }, content)] : content;
  });
  // The number is drawn by the style sheet, so that a selection of lines copies only the source.
  const number = row.line
    ? h("a", {
        class: "gutter",
        href: hrefToCode(path, row.line),
        "data-line": row.line,
        "aria-label": `Line ${row.line}`,
        tabindex: isTabStop ? undefined : -1,
      })
    : h("span", { class: "gutter" });
  return h("span", { class: row.look, "data-sign": SIGNS.get(row.look ?? "") }, number, parts, "\n");
}

/**
 * @param {string} path
 * @param {Row[]} rows
 * @param {object} [options]
 * @param {Passage} [options.whole] the lines that the rows are from; without it, each row is coloured alone
 * @param {boolean} [options.areHits] so the Tab key stops at each
 */
export function sourceView(path, rows, { whole, areHits = false } = {}) {
  const wholeLines = linesOf(whole?.text ?? "");
  const wholeTokens = highlight(path, wholeLines);
  /** @param {Row} row */
  function tokensOf({ text, line = 0, look }) {
    if (look === "note") return [{ text, scope: "" }];
    const at = line - (whole?.start_line ?? 1);
    return wholeLines[at] === text ? wholeTokens[at] : highlight(path, [text])[0];
  }
  const elements = rows.map((row) => rowElement(path, row, tokensOf(row), areHits));
  return rows.length > 0 && h("pre", { class: "source", tabindex: 0 }, h("code", {}, elements));
}
