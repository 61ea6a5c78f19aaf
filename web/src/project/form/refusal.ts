export interface Problem {
  /** Empty if the refusal names no field. */
  path: string;
  reason: string;
}

/** For refusals that start with no field's name: a field, and the words that blame it. */
export type Blame = Record<string, RegExp>;

const PLACED = /^([a-z]\w*(?:\.[\w-]+|\[\d+\])*): (.*)$/s;
const BETWEEN_PROBLEMS = /; (?=[a-z][\w.[\]-]*: )/;
const ADVICE_FOR_AGENTS = / To change (it|one), give \w+( \S+)?\.$/;

/** A name that leads the text keeps its spelling. */
function sentence(text: string): string {
  return PLACED.test(text) ? text : text.charAt(0).toUpperCase() + text.slice(1);
}

export function problemsIn(refusal: string, blame: Blame = {}): Problem[] {
  return refusal
    .replace(ADVICE_FOR_AGENTS, "")
    .split(BETWEEN_PROBLEMS)
    .map((text) => {
      const [, path, reason] = PLACED.exec(text) ?? [];
      if (path && reason) return { path, reason: sentence(reason) };
      const blamed = Object.entries(blame).find(([, words]) => words.test(text));
      return { path: blamed?.[0] ?? "", reason: sentence(text) };
    });
}
