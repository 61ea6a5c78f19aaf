// Reads Easel's command line from the binary's own help, so that nothing describes it twice.
import { execFileSync } from "node:child_process";

const FILE_LABEL = /^(FILE|PATH|\w+\.\w+)$/;

/**
 * Returns the command at `path`, such as `["token", "create"]`, with all those under it:
 * `{path, description, usage, positionals, options, subcommands}`.
 */
export function readCommand(binary, path = []) {
  const help = print(binary, ...path, "--help");
  const [, description, usage] = /^([^]*?)\s*^Usage: (.*)$/m.exec(help);
  const readPositional = (row) => {
    const positional = readParameter(row);
    const label = positional.names[0];
    const choices = label === "TOOL" ? listTools(binary) : positional.choices;
    return { ...positional, label, choices, pathKind: pathKindOf(label) };
  };
  return {
    path,
    description,
    usage: usage.replace(/^\S+/, "easel"),
    positionals: readRows(help, "Positionals").map(readPositional),
    options: readRows(help, "Options").map(readParameter),
    subcommands: readRows(help, "Subcommands").map(({ term }) =>
      readCommand(binary, [...path, term]),
    ),
  };
}

/** Lists a command and all those under it. */
export function flatten(command) {
  return [command, ...command.subcommands.flatMap(flatten)];
}

export function readVersion(binary) {
  return print(binary, "--version").trim();
}

function print(binary, ...args) {
  return execFileSync(binary, args, { encoding: "utf8" });
}

function listTools(binary) {
  return [...print(binary, "reference", "tools").matchAll(/^#+ `?([a-z_]+)`?$/gm)].map(
    ([, name]) => name,
  );
}

/** A row's description follows its term, or is on the next lines where the term is long. */
function readRows(help, heading) {
  const section = new RegExp(`^${heading}:\\n((?: .*\\n)+)`, "m").exec(help)?.[1] ?? "";
  return [...section.matchAll(/^ {2}(\S.*\n(?: {3}.*\n)*)/gm)].map(([, row]) => {
    const [term, ...description] = row.trim().split(/\s{2,}/);
    return { term, description: description.join(" ") };
  });
}

/** Takes apart a term such as `-h,--help`, `--data DIR` or `--env TEXT:{a,b} REQUIRED`. */
function readParameter({ term, description }) {
  const [names, type] = term.split(" ");
  const label = type?.replace(/:\{.*/, "");
  return {
    names: names.split(","),
    description,
    isRequired: term.endsWith(" REQUIRED"),
    label,
    choices: /:\{(.+)\}/.exec(term)?.[1].split(","),
    pathKind: pathKindOf(label),
  };
}

function pathKindOf(label = "") {
  if (label === "DIR") return "folder";
  return FILE_LABEL.test(label) ? "file" : undefined;
}
