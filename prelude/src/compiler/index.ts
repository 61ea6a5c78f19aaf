// Turns a user's script into a function whose free names are properties of its run's scope.
import { helperNames, sharedNames, standardNames } from "../names";
import { analyze, type FreeName } from "./analyze";
import { CompileError } from "./error";
import { generate } from "./generate";
import { readImports, type Import } from "./imports";
import { makeLineFinder, type LineFinder } from "./lines";
import { parseScript } from "./parse";
import type { Usage } from "./usage";

interface Compiled {
  code: string;
  imports: Import[];
  unknownReads: { name: string; line: number }[];
  /** The names that the checker may suggest in place of an unknown one. */
  knownNames: string[];
  usage: Usage;
  writes: string[];
  configKeys: string[];
  returnsValue: boolean;
}

const suppliedNames = new Set([...standardNames, ...sharedNames, ...helperNames, "outputs"]);

/** A shorter name is within a few edits of too many others to be a useful suggestion. */
const suggestedNameLengthMin = 3;

function findUnknownReads(variables: FreeName[], writes: Set<string>): FreeName[] {
  const firstReads = new Map<string, FreeName>();
  for (const variable of variables) {
    const { name } = variable;
    if (suppliedNames.has(name) || writes.has(name) || firstReads.has(name)) continue;
    firstReads.set(name, variable);
  }
  return [...firstReads.values()];
}

function translate(source: string, canvasImports: Import[], lineOf: LineFinder): Compiled {
  const analysis = analyze(parseScript(source), lineOf);
  const imports = analysis.imports.flatMap((declaration) => readImports(declaration, lineOf));
  const visibleImports = new Map([...canvasImports, ...imports].map((item) => [item.local, item]));

  const neededImports = new Set(imports.filter(({ local }) => local === ""));
  const variables: FreeName[] = [];
  for (const use of analysis.freeNames) {
    if (use.name === "input" || use.name === "params") continue;
    const imported = visibleImports.get(use.name);
    if (!imported) {
      variables.push(use);
    } else if (use.written) {
      const problem = `"${use.name}" is imported from "${imported.module}" on this canvas`;
      throw new CompileError(`${problem}, so it cannot be assigned. Use another name.`, use.start);
    } else {
      neededImports.add(imported);
    }
  }

  const assigned = variables.filter(({ written }) => written).map(({ name }) => name);
  const writes = new Set([...assigned, ...analysis.globalWrites]);
  const unknownReads = findUnknownReads(variables, writes);
  const { bindings, usage } = analysis;
  const listKnownNames = () =>
    [
      "input",
      "params",
      ...bindings.localNames(),
      ...visibleImports.keys(),
      ...suppliedNames,
    ].filter((name) => name.length >= suggestedNameLengthMin);
  if (usage.changesOutputs) writes.add("outputs");
  return {
    code: generate(source, analysis, variables, [...neededImports]),
    imports,
    unknownReads: unknownReads.map(({ name, start }) => ({ name, line: lineOf(start) })),
    knownNames: unknownReads.length > 0 ? listKnownNames() : [],
    usage,
    writes: [...writes],
    configKeys: analysis.configKeys,
    returnsValue: analysis.returnsValue,
  };
}

/** Returns JSON: a `Compiled`, or `{error: {message, line}}`. */
function compile(source: string, canvasImportsJson: string): string {
  const lineOf = makeLineFinder(source);
  const failure = (message: string, position: number) =>
    JSON.stringify({ error: { message, line: lineOf(position) } });
  try {
    return JSON.stringify(translate(source, JSON.parse(canvasImportsJson), lineOf));
  } catch (error) {
    if (error instanceof CompileError) return failure(error.message, error.position);
    if (error instanceof RangeError) return failure("The script is nested too deeply.", 0);
    throw error;
  }
}

export default { compile };
