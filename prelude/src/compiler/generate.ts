import { blockLocalNames, testNames } from "../names";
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

/**
 * The engine quotes compiled code in its errors, and runtime/errors.ts removes the scope's name
 * from those quotes. So that name is always `globalThis`, with as many `$` as make it unique.
 */
function chooseScopeName(analysis: Analysis, imports: Import[]): string {
  const freeUses = analysis.freeNames.filter(({ name }) => name === "globalThis");
  const isFree =
    !analysis.bindings.declaresAnywhere("globalThis") && !freeUses.some((use) => use.written);
  return unusedName("globalThis", (name) => {
    if (imports.some(({ local }) => local === name)) return true;
    return name === "globalThis" ? !isFree : analysis.bindings.declaresAnywhere(name);
  });
}

/** How a script reaches names such as `dbQuery`, which only some blocks supply. */
interface BlockLocalAccess {
  parameters: string[];
  /** The code that declares the holders. */
  prologue: string;
  /**
   * Maps each name to a constant that holds the block's locals if they have it, or else the scope.
   */
  holders: Map<string, string>;
}

/** The new constants are named like the scope, so that they too are removed from errors. */
function planBlockLocalAccess(
  analysis: Analysis,
  variables: FreeName[],
  imports: Import[],
  scopeName: string,
): BlockLocalAccess {
  const holders = new Map<string, string>();
  const used = [...blockLocalNames, ...testNames].filter((supplied) =>
    variables.some(({ name }) => name === supplied),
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
  const parameter = newLocal();
  // A directive counts only at the start of a function, so the prologue has to repeat it.
  let prologue = analysis.bindings.isStrict ? '"use strict";' : "";
  for (const name of used) {
    const holder = newLocal();
    holders.set(name, holder);
    const isSupplied = `${parameter} && "${name}" in ${parameter}`;
    prologue += `const ${holder} = ${isSupplied} ? ${parameter} : ${scopeName};`;
  }
  return { parameters: [parameter], prologue, holders };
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
 * Returns the source of `(load) => function (scope, input, params, blockLocals) {...}`, in which
 * `variables` are properties of `scope` or `blockLocals`. Every line of the script keeps its
 * number, so that errors name the user's own lines.
 */
export function generate(
  source: string,
  analysis: Analysis,
  variables: FreeName[],
  imports: Import[],
): string {
  const scopeName = chooseScopeName(analysis, imports);
  const blockLocals = planBlockLocalAccess(analysis, variables, imports, scopeName);
  const body = applyEdits(source, [
    ...variables
      .filter(({ name }) => name !== scopeName && !constants.has(name))
      .map((variable) =>
        variableEdit(variable, blockLocals.holders.get(variable.name) ?? scopeName),
      ),
    ...analysis.imports.map(({ start, end }) => {
      return { start, end, text: `;${lineBreaksOf(source.slice(start, end))}` };
    }),
  ]);

  // A script may declare its own `const input`, which must not collide with the parameter.
  const parameters = ["input", "params"].map((wanted) =>
    unusedName(wanted, (name) => analysis.bindings.declaresLexically(name)),
  );
  const keyword = analysis.awaits ? "async function" : "function";
  const signature = [scopeName, ...parameters, ...blockLocals.parameters].join(", ");
  const script = `${keyword} (${signature}) {${blockLocals.prologue}${body}\n}`;
  if (imports.length === 0) return `(load) => ${script}`;

  const bound = imports.filter(({ local }) => local !== "");
  const unbound = imports.filter(({ local }) => local === "");
  const locals = bound.map(({ local }) => local).join(", ");
  const values = [...bound, ...unbound].map(loadExpression).join(", ");
  return `(load) => ((${locals}) => ${script})(${values})`;
}
