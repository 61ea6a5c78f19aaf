import type { BlockDeclaration } from "../api/declarations";
import type { Issue } from "../api/types";
import { wordingOf } from "./wording";

/** An issue whose message has lost the block's key, so that it starts with a path if it has one. */
export type Problem = Pick<Issue, "severity" | "message">;

export function problemOf({ severity, block: key, message }: Issue): Problem {
  const hasPlace = message.startsWith(`${key}.`) || message.startsWith(`${key}:`);
  return { severity, message: hasPlace ? message.slice(key.length + 1).trimStart() : message };
}

/** Whether it is about `path`, or about something inside it. */
export function isWithin({ message }: Problem, path: string): boolean {
  return message.startsWith(path) && /^[.[: ]/.test(message.slice(path.length));
}

/** The problems within `path` that none of the `inner` paths shows, as sentences with no path. */
export function problemsAt(problems: Problem[], path: string, inner: string[] = []): Problem[] {
  return problems
    .filter((problem) => isWithin(problem, path) && !inner.some((each) => isWithin(problem, each)))
    .map(({ severity, message }) => {
      const rest = message.slice(path.length);
      if (/^[.[]/.test(rest)) return { severity, message: rest.replace(/^\./, "") };
      const words = rest.replace(/^:? (is (?=required))?/, "");
      const isName = /^\w+[:_]/.test(words);
      return { severity, message: isName ? words : words.charAt(0).toUpperCase() + words.slice(1) };
    });
}

/** Calls the field what the form calls it, so that "value: is required" is "Code is required". */
export function withLabel(problem: Problem, declaration: BlockDeclaration | undefined): Problem {
  const field = declaration?.fields.find(({ name }) => isWithin(problem, name));
  if (!declaration || !field) return problem;
  const rest = problem.message.slice(field.name.length).replace(/^: (?=(is|must) )/, " ");
  return { ...problem, message: wordingOf(declaration.type, field).label + rest };
}

export function lineOf({ message }: Problem): number | undefined {
  const [, line] = /\bline (\d+)/i.exec(message) ?? [];
  return line === undefined ? undefined : Number(line);
}
