// What stands in for a catalog that is not there: where winnow looked, and the way to its example.
import { h } from "../lib/dom.js";
import { code, verbatim } from "../lib/parts.js";
import { panel } from "./figures.js";

/** @import { Places } from "./types.js" */

/** @param {string} word */
function forShell(word) {
  return /^[\w./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** @param {string | undefined} example */
function examplePanel(example) {
  const folder = example ?? "examples/skills";
  const command = `winnow serve --package ${forShell(folder)} --asks ${forShell(`${folder}/asks.md`)}`;
  return panel(
    "Try the example",
    `It has a few skills and a suite of asks, and needs no model. Stop this server, and run this${example ? "" : " in winnow's source folder"}.`,
    h("div", { class: "inset" }, verbatim("Command", command)),
  );
}

/** @param {Places} places */
export function welcomeParts({ folder, places, example }) {
  return [
    places.length > 0 &&
      panel(
        "Where winnow looked",
        ["For skills, commands, subagents, rules or a ghost package, in these places under ", code(folder), "."],
        h(
          "ul",
          { class: "chips inset" },
          places.map((place) => h("li", {}, code(place))),
        ),
      ),
    examplePanel(example),
  ];
}
