import js from "@eslint/js";
import globals from "globals";

const MARKUP = "Build elements with lib/dom.js, so that users' text stays text.";

export default [
  { ignores: ["build/", "deps/", "**/fixtures/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-var": "error", "prefer-const": "error" } },
  {
    files: ["ui/**"],
    languageOptions: { globals: globals.browser },
    rules: {
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property, message: MARKUP })),
      ],
    },
  },
  { files: ["packaging/**", "scripts/**"], languageOptions: { globals: globals.node } },
  // A browser test runs in Node, and hands functions to the page.
  { files: ["tests/**"], languageOptions: { globals: { ...globals.node, ...globals.browser } } },
];
