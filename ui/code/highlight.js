// Colours source with highlight.js. Its markup is only split into tokens, and never becomes part of the page.
import dart from "/library/dart.min.js";
import elixir from "/library/elixir.min.js";
import groovy from "/library/groovy.min.js";
import haskell from "/library/haskell.min.js";
import library from "/library/highlight.min.js";
import powershell from "/library/powershell.min.js";
import protobuf from "/library/protobuf.min.js";
import scala from "/library/scala.min.js";

/** @typedef {{ text: string, scope: string }} Token */

/** More than this would hold up the page. */
const CHARACTERS_MAX = 300_000;
const LINE_CHARACTERS_MAX = 2000;
/** Where the library does not know the extension. Some get a language that is spelled much like theirs. */
const LANGUAGES = new Map(
  Object.entries({ vue: "xml", svelte: "xml", htm: "xml", m: "objc", gradle: "groovy", sol: "java", zig: "rust" }),
);
const ENTITIES = new Map(Object.entries({ "&amp;": "&", "&lt;": "<", "&gt;": ">", "&quot;": '"', "&#x27;": "'" }));

for (const [name, grammar] of Object.entries({ dart, elixir, groovy, haskell, powershell, protobuf, scala })) {
  library.registerLanguage(name, grammar);
}

/**
 * @param {string} markup
 * @returns {Token[][]}
 */
function tokensOf(markup) {
  /** @type {Token[][]} */
  const lines = [[]];
  const scopes = [];
  for (const part of markup.split(/(<[^>]*>|\n)/)) {
    if (part === "\n") {
      lines.push([]);
    } else if (part === "</span>") {
      scopes.pop();
    } else if (part.startsWith("<")) {
      scopes.push(/hljs-([\w-]+)/.exec(part)?.[1] ?? "");
    } else if (part) {
      const text = part.replace(/&[^;]+;/g, (entity) => ENTITIES.get(entity) ?? entity);
      lines[lines.length - 1].push({ text, scope: scopes.at(-1) ?? "" });
    }
  }
  return lines;
}

/**
 * The tokens of each line. The lines are taken to follow one another.
 * @param {string} path
 * @param {string[]} lines
 * @returns {Token[][]}
 */
export function highlight(path, lines) {
  const extension = path.toLowerCase().split(/[./]/).at(-1) ?? "";
  const language = LANGUAGES.get(extension) ?? extension;
  const source = lines.join("\n");
  const isTooLong = source.length > CHARACTERS_MAX || lines.some((line) => line.length > LINE_CHARACTERS_MAX);
  if (isTooLong || !library.getLanguage(language)) return lines.map((text) => [{ text, scope: "" }]);
  return tokensOf(library.highlight(source, { language, ignoreIllegals: true }).value);
}
