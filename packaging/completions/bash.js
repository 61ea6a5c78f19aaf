import { flatten } from "../commands.js";

const nameOf = (command) => ["easel", ...command.path].join(" ");
const offer = (words) => `offer=(-W '${words.join(" ")}')`;

function offerValues({ choices, pathKind } = {}) {
  if (choices) return offer(choices);
  return { file: "offer=(-f)", folder: "offer=(-d)" }[pathKind] ?? "return";
}

function offerArguments({ subcommands, positionals }) {
  if (subcommands.length === 0) return offerValues(positionals[0]);
  return offer(subcommands.map((subcommand) => subcommand.path.at(-1)));
}

/** The branches of a `case` on "COMMAND/PREVIOUS WORD/WORD". */
function branchesOf(command) {
  const name = nameOf(command);
  const afterOption = (option) =>
    option.names.map((flag) => `'${name}/${flag}/'*) ${offerValues(option)} ;;`);
  return [
    ...command.options.filter((option) => option.label).flatMap(afterOption),
    `'${name}/'*/-*) ${offer(command.options.flatMap((option) => option.names))} ;;`,
    `'${name}/'*) ${offerArguments(command)} ;;`,
  ];
}

export function bashCompletions(root) {
  const commands = flatten(root);
  const subcommandPatterns = commands.slice(1).map((command) => `'${nameOf(command)}'`);
  return `_easel() {
  local command=easel word previous=$3 offer=()
  for word in "\${COMP_WORDS[@]:1:COMP_CWORD-1}"; do
    case "$command $word" in
      ${subcommandPatterns.join(" | ")}) command+=" $word" ;;
    esac
  done
  # Bash splits --option=value in three.
  [[ $previous != = ]] || previous=\${COMP_WORDS[COMP_CWORD-2]}

  case "$command/\${previous//\\//}/\${2//\\//}" in
    ${commands.flatMap(branchesOf).join("\n    ")}
  esac
  mapfile -t COMPREPLY < <(compgen "\${offer[@]}" -- "$2")
  [[ \${offer[0]} == -W ]] || compopt -o filenames
}
complete -F _easel easel
`;
}
