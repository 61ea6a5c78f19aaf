import { ownNames, testNames } from "../names";
import type { Analysis, FreeName } from "./analyze";
import type { Import } from "./imports";
import { lineBreaksOf } from "./lines";

interface Edit {
  start: number;
  end: number;
  text: string;
}

/** Nothing can change these, so they need not be looked up on the scope. */
const constants = new Set(["undefined", "NaN", "Infinity"]);

function unusedName(wanted: string, isTaken: (name: string) => boolean): string {
  let name = wanted;
  while (isTaken(name)) name += "$";
  return name;
}

/** The scope is called `globalThis` where possible, as the engine quotes code in its errors. */
function chooseScopeName(analysis: Analysis, imports: Import[]): string {
  const freeUses = analysis.freeNames.filter(({ name }) => name === "globalThis");
  const isFree =
    !analysis.bindings.declaresAnywhere("globalThis") && !freeUses.some((use) => use.written);
  return unusedName("globalThis", (name) => {
    if (imports.some(({ local }) => local === name)) return true;
    return name === "globalThis" ? !isFree : analysis.bindings.declaresAnywhere(name);
  });
}

/** How a script reaches the names that its block may supply. */
interface OwnAccess {
  parameters: string[];
  /** Declares the holders. */
  prologue: string;
  /** For each name, the constant that is either the block's object or the scope. */
  holders: Map<string, string>;
}

/** The new locals are named like the scope, so that errors leave them out in the same way. */
function planOwnAccess(
  analysis: Analysis,
  variables: FreeName[],
  imports: Import[],
  scopeName: string,
): OwnAccess {
  const holders = new Map<string, string>();
  const used = [...ownNames, ...testNames].filter((own) =>
    variables.some(({ name }) => name === own),
  );
  if (used.length === 0) return { parameters: [], prologue: "", holders };

  const taken = new Set([scopeName, ...imports.map(({ local }) => local)]);
  const newLocal = () => {
    const local = unusedName(
      scopeName,
      (name) => taken.has(name) || analysis.bindings.declaresAnywhere(name),
    );
    taken.add(local);
    return local;
  };
  const own = newLocal();
  // The script's own directive no longer comes first.
  let prologue = analysis.bindings.isStrict ? '"use strict";' : "";
  for (const name of used) {
    const holder = newLocal();
    holders.set(name, holder);
    prologue += `const ${holder} = ${own} && "${name}" in ${own} ? ${own} : ${scopeName};`;
  }
  return { parameters: [own], prologue, holders };
}

function variableEdit({ name, start, end, shorthand }: FreeName, holder: string): Edit {
  const key = shorthand ? `${name}: ` : "";
  return { start, end, text: `${key}${holder}.${name}` };
}

function applyEdits(source: string, edits: Edit[]): string {
  let result = "";
  let copied = 0;
  for (const { start, end, text } of edits.sort((left, right) => left.start - right.start)) {
    result += source.slice(copied, start) + text;
    copied = end;
  }
  return result + source.slice(copied);
}

function loadExpression({ module, imported }: Import): string {
  const namespace = `load(${JSON.stringify(module)})`;
  return imported === "*" ? namespace : `${namespace}[${JSON.stringify(imported)}]`;
}

/**
 * Gives the source of `(load) => function (scope, input, params, own) {...}`, in which `variables`
 * are properties of the scope or of `own`. No line break is added before the script's last line, or
 * removed.
 */
export function generate(
  source: string,
  analysis: Analysis,
  variables: FreeName[],
  imports: Import[],
): string {
  const scopeName = chooseScopeName(analysis, imports);
  const own = planOwnAccess(analysis, variables, imports, scopeName);
  const body = applyEdits(source, [
    ...variables
      .filter(({ name }) => name !== scopeName && !constants.has(name))
      .map((variable) => variableEdit(variable, own.holders.get(variable.name) ?? scopeName)),
    ...analysis.imports.map(({ start, end }) => {
      return { start, end, text: `;${lineBreaksOf(source.slice(start, end))}` };
    }),
  ]);

  // A script may declare its own `const input`, which must not collide with the parameter.
  const parameters = ["input", "params"].map((wanted) =>
    unusedName(wanted, (name) => analysis.bindings.declaresLexically(name)),
  );
  const keyword = analysis.awaits ? "async function" : "function";
  const signature = [scopeName, ...parameters, ...own.parameters].join(", ");
  const script = `${keyword} (${signature}) {${own.prologue}${body}\n}`;
  if (imports.length === 0) return `(load) => ${script}`;

  const bound = imports.filter(({ local }) => local !== "");
  const unbound = imports.filter(({ local }) => local === "");
  const locals = bound.map(({ local }) => local).join(", ");
  const values = [...bound, ...unbound].map(loadExpression).join(", ");
  return `(load) => ((${locals}) => ${script})(${values})`;
}
