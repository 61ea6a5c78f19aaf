import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

export default defineConfig(
  { ignores: ["build/", ".cache/"] },
  js.configs.recommended,
  {
    files: ["**/*.js"],
    languageOptions: { globals: globals.nodeBuiltin },
  },
  {
    files: ["**/*.ts", "**/*.tsx"],
    extends: [typescript.configs.strict],
  },
  {
    files: ["web/**/*.ts", "web/**/*.tsx"],
    languageOptions: { globals: globals.browser },
  },
  {
    rules: {
      eqeqeq: ["error", "always", { null: "ignore" }],
      "no-var": "error",
      "prefer-const": "error",
    },
  },
);
