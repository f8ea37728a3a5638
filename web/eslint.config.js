// ESLint's rules for the pages and their tests.
import js from "@eslint/js";

const MARKUP = "Users' text must stay text: build elements with shared/dom.js.";

export default [
  js.configs.recommended,
  {
    rules: {
      "no-undef": "off", // tsc knows the browser's names
      "no-var": "error",
      "no-eval": "error",
      "no-shadow": "error",
      "prefer-const": "error",
      eqeqeq: "error",
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: MARKUP,
        })),
      ],
    },
  },
];
