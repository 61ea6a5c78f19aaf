// Usage: node packaging/shell-help.js BINARY SHARE_FOLDER
// Writes the man page and the shells' completions.
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

import { readCommand, readVersion } from "./commands.js";
import { bashCompletions } from "./completions/bash.js";
import { fishCompletions } from "./completions/fish.js";
import { zshCompletions } from "./completions/zsh.js";
import { manPage } from "./man-page.js";

const [binary, share] = process.argv.slice(2);
const root = readCommand(binary);
const files = {
  "man/man1/easel.1": manPage(root, readVersion(binary)),
  "bash-completion/completions/easel": bashCompletions(root),
  "fish/vendor_completions.d/easel.fish": fishCompletions(root),
  "zsh/site-functions/_easel": zshCompletions(root),
};

for (const [name, text] of Object.entries(files)) {
  mkdirSync(dirname(join(share, name)), { recursive: true });
  writeFileSync(join(share, name), text);
}
