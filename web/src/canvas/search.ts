import type { Option } from "./editor";

/** Lower is better, and -1 is no match. */
function rankOf(
  { title, hint = "", aliases = "", detail = "", group = "" }: Option,
  query: string,
): number {
  const names = [title, hint, aliases].map((name) => name.toLowerCase());
  const words = query.split(/\s+/);
  const hasWords = (text: string): boolean => words.every((word) => text.includes(word));
  return [
    names[0] === query || (query.length > 1 && names.includes(query)),
    names.some((name) => name.startsWith(query)),
    hasWords(names.join(" ")),
    hasWords([...names, detail, group].join(" ").toLowerCase()),
  ].indexOf(true);
}

/** Returns the matching options, best first. They lose their groups, since they are now ranked. */
export function search(options: Option[], typed: string): Option[] {
  const query = typed.trim().toLowerCase();
  if (query === "") return options;
  return options
    .map((option) => ({ option, rank: rankOf(option, query) }))
    .filter(({ rank }) => rank >= 0)
    .sort((left, right) => left.rank - right.rank)
    .map(({ option }) => ({ ...option, group: undefined }));
}
