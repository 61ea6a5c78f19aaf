import { flatten } from "../commands.js";

const quote = (text) => `'${text.replace(/[\\']/g, "\\$&")}'`;
const nameOf = (command) => ["easel", ...command.path].join(" ");

function offerValues({ choices, pathKind }) {
  if (choices) return `-f -a ${quote(choices.join(" "))}`;
  return { file: "-F", folder: "-f -a '(__fish_complete_directories)'" }[pathKind] ?? "-f";
}

function offerOption(option) {
  const names = option.names.map((name) => name.replace(/^--?/, name[1] === "-" ? "-l " : "-s "));
  const value = option.label ? [`-r ${offerValues(option)}`] : [];
  return [...names, ...value, `-d ${quote(option.description)}`].join(" ");
}

function linesOf(command) {
  const offers = [
    ...command.subcommands.map((each) => `-a ${each.path.at(-1)} -d ${quote(each.description)}`),
    ...command.positionals.slice(0, 1).map(offerValues),
    ...command.options.map(offerOption),
  ];
  return offers.map((offer) => `complete -c easel -n '__easel_is ${nameOf(command)}' ${offer}`);
}

export function fishCompletions(root) {
  const commands = flatten(root);
  return `function __easel_is
    set -l command easel
    for word in (commandline -opc)[2..]
        if contains -- "$command $word" ${commands.map(nameOf).map(quote).join(" ")}
            set command "$command $word"
        end
    end
    test "$command" = "$argv"
end

complete -c easel -f
${commands.flatMap(linesOf).join("\n")}
`;
}
