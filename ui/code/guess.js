// Tells what was typed into the one box: a task, a pattern, a name or a place.

const ROUTE = /^(GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS) \/\S*$/;
const TWO_ENDS = /^(.+?) (?:->|→) (\S+)$/;
const REVISION = /^HEAD([~^]\d*)+$/;
const QUOTED = /^(["'`])(.+)\1$/;
const BETWEEN_SLASHES = /^\/(.+)\/$/;
const FOLDER = /^[^\s\\|*^$()]+\/$/;
/** send, Uploader.send, std::vec, empty?, src/up.py:10-40 */
const NAME_OR_PLACE = /^(?!\/)[\p{L}\p{N}_$@#.:/+-]+[?!]?$/u;
/** A file's path may also have brackets, as in app/(shop)/[id]/page.tsx. */
const PATH = /^[^\s\\|*^/]+\/[^\s\\|*^]*\.\w+(:\S+)?$/;
const PATTERN_SIGN = /\\[\w(.[]|\S\|\S|\.[*+]|^\^|\$$|\[\S+\][*+]|\w\(|[=;{}]/;
/** More words than this are a sentence, even if it quotes some code. */
const PATTERN_WORDS_MAX = 4;

/**
 * @param {string} text trimmed
 * @returns {string} a key of VIEWS
 */
export function guessView(text) {
  const words = text.split(/\s+/).length;
  if (text.includes("\n")) return "task";
  if (QUOTED.test(text) || BETWEEN_SLASHES.test(text)) return "pattern";
  if (REVISION.test(text)) return "review";
  if (!text || FOLDER.test(text)) return "map";
  if (ROUTE.test(endsOf(text).from) || (TWO_ENDS.test(text) && words === 3)) return "trace";
  if (NAME_OR_PLACE.test(text) || PATH.test(text)) return "name";
  if (text.startsWith("/") && words === 1) return "task";
  if (words === 1 || (words <= PATTERN_WORDS_MAX && PATTERN_SIGN.test(text))) return "pattern";
  return "task";
}

/** @param {string} text "from -> to", or only where to start */
export function endsOf(text) {
  const [, from = text, to = ""] = TWO_ENDS.exec(text) ?? [];
  return { from, to };
}

/** @param {string} text in quotes for plain text; else a regular expression, between slashes or not */
export function patternOf(text) {
  const quoted = QUOTED.exec(text)?.[2];
  return { pattern: quoted ?? BETWEEN_SLASHES.exec(text)?.[1] ?? text, fixed_strings: quoted !== undefined };
}
