import { flatten } from "../commands.js";

const quote = (text) => `'${text.replaceAll("'", "'\\''")}'`;
const escape = (text) => text.replace(/[\\[\]:]/g, "\\$&");
const functionOf = (command) => ["_easel", ...command.path].join("_");

/** The ":message:action" that ends a specification of `_arguments`. */
function valueOf({ label, choices, pathKind }) {
  const forPath = { file: "_files", folder: "_files -/" }[pathKind];
  return `:${escape(label)}:${choices ? `(${choices.join(" ")})` : (forPath ?? " ")}`;
}

function specifyOption(option) {
  const description = `[${escape(option.description)}]`;
  const rest = option.label ? `=${description}${valueOf(option)}` : description;
  return option.names.map((name) => name + rest);
}

function callArguments(specifications) {
  return ["  _arguments", ...specifications.map(quote)].join(" \\\n    ");
}

function bodyOf({ options, positionals, subcommands }) {
  const flags = options.flatMap(specifyOption);
  if (subcommands.length === 0) return callArguments([...flags, ...positionals.map(valueOf)]);

  const described = subcommands.map((each) => quote(`${each.path.at(-1)}:${each.description}`));
  const branches = subcommands.map((each) => `rest:${each.path.at(-1)}) ${functionOf(each)} ;;`);
  return `  local context state state_descr line
  local -A opt_args
  local -a subcommands=(
    ${described.join("\n    ")}
  )
${callArguments([...flags, ":command:->command", "*:: :->rest"])} && return
  case $state:$line[1] in
    command:*) _describe command subcommands ;;
    ${branches.join("\n    ")}
  esac`;
}

export function zshCompletions(root) {
  const functions = flatten(root).map((each) => `${functionOf(each)}() {\n${bodyOf(each)}\n}\n`);
  return ["#compdef easel\n", ...functions, '_easel "$@"\n'].join("\n");
}
