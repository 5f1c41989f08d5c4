import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  {
    rules: { curly: "error", eqeqeq: "error", "no-shadow": "error", "no-var": "error", "prefer-const": "error" },
  },
  { ignores: ["dashboard/**"], languageOptions: { globals: globals.node } },
  { files: ["dashboard/**/*.js", "tests/page_*.mjs"], languageOptions: { globals: globals.browser } },
];
