// What a script takes from its run and gives back, for the checker. Where the script leaves any
// doubt, this says less.

import type * as ast from "acorn";
import { fullAncestor } from "acorn-walk";
import { literalText, type FreeName } from "./analyze";
import type { LineFinder } from "./lines";
import {
  calleeName,
  isFunction,
  isWrittenBy,
  ReadFinder,
  type FieldRead,
  type Lineage,
} from "./reads";

interface Mention {
  name: string;
  line: number;
}

export interface Usage {
  inputReads: FieldRead[];
  outputReads: FieldRead[];
  /** The literals that it gives `getRouteParam`, `dbQuery` and, as a handle, `t.skip`. */
  routeParams: Mention[];
  queries: Mention[];
  skips: Mention[];
  returns: "anything" | "nothing" | "input" | "fields";
  returnedFields: string[];
  lastLine: number;
  /** It may give some object a new field. */
  changesObjects: boolean;
  changesOutputs: boolean;
  makesRequests: boolean;
}

const changingCalls = new Set([
  "Object.assign",
  "Object.defineProperty",
  "Object.defineProperties",
  "Reflect.set",
]);

/** A call whose result is dropped is there for what it does to its arguments. */
function mayChangeArguments(call: ast.CallExpression, parent: ast.AnyNode | undefined): boolean {
  const name = calleeName(call);
  if (changingCalls.has(name)) return true;
  if (parent?.type !== "ExpressionStatement" || /^(console|logger)\.|\.push$/.test(name))
    return false;
  return call.arguments.some((given) => given.type === "Identifier" && given.name === "input");
}

/** Nothing unless the expression is an object whose fields are all spelt out. */
function fieldsOf(value: ast.Expression): string[] | undefined {
  if (value.type !== "ObjectExpression") return undefined;
  const names = value.properties.map((property) => {
    if (property.type !== "Property" || property.computed) return undefined;
    return property.key.type === "Identifier" ? property.key.name : literalText(property.key);
  });
  return names.includes(undefined) || names.includes("__proto__") ? undefined : (names as string[]);
}

class UsageFinder {
  private readonly freeStarts: Set<number>;
  private readonly input: ReadFinder;
  private readonly outputs: ReadFinder;
  private readonly results: ast.Expression[] = [];
  private readonly mentions = {
    routeParams: [] as Mention[],
    queries: [] as Mention[],
    skips: [] as Mention[],
  };
  private changesObjects = false;
  /** It writes into an object that it has not made, which may be `input` by another name. */
  private changesRunObjects = false;

  constructor(
    private readonly freeNames: FreeName[],
    private readonly lineOf: LineFinder,
  ) {
    this.freeStarts = new Set(
      freeNames.filter(({ written }) => !written).map(({ start }) => start),
    );
    this.input = new ReadFinder(lineOf);
    this.outputs = new ReadFinder(lineOf);
  }

  find(program: ast.Program): Usage {
    fullAncestor(program, (_node, _state, lineage) => this.visit(lineage as Lineage));
    const last = program.body.at(-1);
    const isInputChanged =
      this.changesRunObjects ||
      this.mayChange(this.input) ||
      this.freeNames.some(({ name, written }) => name === "input" && written);
    const depth = this.changesObjects ? 1 : Infinity;
    return {
      inputReads: this.input.reads(isInputChanged ? 0 : depth),
      outputReads: this.outputs.reads(1),
      ...this.mentions,
      ...this.describeResult(last, isInputChanged),
      lastLine: this.lineOf(last ? last.end - 1 : 0),
      changesObjects: this.changesObjects || this.input.isWritten,
      changesOutputs: this.mayChange(this.outputs),
      makesRequests: this.freeNames.some(({ name }) => name === "fetch" || name === "httpClient"),
    };
  }

  private mayChange(finder: ReadFinder): boolean {
    return finder.isWritten || (finder.escapes && this.changesObjects);
  }

  private isFree(node: ast.AnyNode, name: string): boolean {
    return node.type === "Identifier" && node.name === name && this.freeStarts.has(node.start);
  }

  private visit(lineage: Lineage): void {
    const node = lineage.at(-1) as ast.AnyNode;
    const parent = lineage.at(-2);
    if (this.isFree(node, "input")) this.input.add(lineage);
    if (this.isFree(node, "outputs")) this.outputs.add(lineage);
    if (node.type === "MemberExpression" && parent && isWrittenBy(parent, node)) {
      this.changesObjects = true;
      // A member starts where its root does.
      this.changesRunObjects ||= this.freeStarts.has(node.start);
    }
    if (node.type === "CallExpression" && mayChangeArguments(node, parent))
      this.changesObjects = true;
    if (node.type === "CallExpression" && this.freeStarts.has(node.callee.start))
      this.visitCall(node);
    if (node.type === "ReturnStatement" && node.argument && !lineage.some(isFunction))
      this.results.push(node.argument);
  }

  private visitCall(call: ast.CallExpression): void {
    const callee = calleeName(call);
    const line = this.lineOf(call.start);
    const [first, second] = call.arguments.map(literalText);
    if (callee === "getRouteParam" && first) this.mentions.routeParams.push({ name: first, line });
    if (callee === "dbQuery" && first) this.mentions.queries.push({ name: first, line });
    if (callee === "t.skip") this.mentions.skips.push({ name: second ?? "", line });
  }

  private describeResult(
    last: ast.AnyNode | undefined,
    isInputChanged: boolean,
  ): Pick<Usage, "returns" | "returnedFields"> {
    const { results } = this;
    const fields = results.map(fieldsOf);
    let returns: Usage["returns"] = "anything";
    if (results.length === 0) {
      if (last && last.type !== "ThrowStatement") returns = "nothing";
    } else if (!fields.includes(undefined)) {
      returns = "fields";
    } else if (!isInputChanged && results.every((result) => this.isFree(result, "input"))) {
      returns = "input";
    }
    return { returns, returnedFields: [...new Set(fields.flatMap((names) => names ?? []))] };
  }
}

export function findUsage(program: ast.Program, freeNames: FreeName[], lineOf: LineFinder): Usage {
  return new UsageFinder(freeNames, lineOf).find(program);
}
