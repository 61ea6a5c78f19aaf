import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import reactHooks from "eslint-plugin-react-hooks";
import globals from "globals";
import typescript from "typescript-eslint";

/** The editor's folders. Each imports only from those before it. */
const EDITOR_FOLDERS = [
  "api",
  "ui",
  "model",
  "code",
  "graph",
  "diff",
  "inspector",
  "approvals",
  "runs",
  "running",
  "project",
  "testing",
  "canvas",
  "shell",
];

function importsOneWay(folder, index) {
  const later = EDITOR_FOLDERS.slice(index + 1);
  const pattern = {
    regex: `^(\\.\\./)+(${later.join("|")})/`,
    message: `web/src/${folder} comes before that folder, so it may not import from it.`,
  };
  return {
    files: [`web/src/${folder}/**/*.{ts,tsx}`],
    rules: { "no-restricted-imports": ["error", { patterns: [pattern] }] },
  };
}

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
    plugins: { "react-hooks": reactHooks },
    rules: {
      "react-hooks/rules-of-hooks": "error",
      "react-hooks/exhaustive-deps": "error",
      "@typescript-eslint/explicit-module-boundary-types": "error",
    },
  },
  EDITOR_FOLDERS.slice(0, -1).map(importsOneWay),
  {
    rules: {
      eqeqeq: ["error", "always", { null: "ignore" }],
      "no-var": "error",
      "prefer-const": "error",
    },
  },
);
