// Finds what a script reads and returns, for the checker. The analysis is conservative: it leaves
// out whatever it cannot be sure of, so that a correct script draws no warning.

import type * as ast from "acorn";
import type { LineFinder } from "./lines";
import {
  calleeName,
  isFunction,
  isWrittenBy,
  literalKey,
  literalText,
  type Ancestors,
} from "./nodes";
import { ReadFinder, type FieldRead } from "./reads";
import type { FreeReference } from "./scope";

interface Mention {
  name: string;
  line: number;
}

export interface Usage {
  inputReads: FieldRead[];
  outputReads: FieldRead[];
  /** The next three list the string literals passed to `getRouteParam`, `dbQuery` and `t.skip`. */
  routeParams: Mention[];
  queries: Mention[];
  skips: Mention[];
  returns: "anything" | "nothing" | "input" | "fields";
  returnedFields: string[];
  lastLine: number;
  /** The script may add a field to some object. */
  changesObjects: boolean;
  changesOutputs: boolean;
  makesRequests: boolean;
}

export interface CheckerFacts {
  usage: Usage;
  /** The `x` of each `globalThis.x = ...`. */
  globalWrites: string[];
  /** The `KEY` of each `getConfig("KEY")`. */
  configKeys: string[];
  returnsValue: boolean;
}

const mutatingCalls = new Set([
  "Object.assign",
  "Object.defineProperty",
  "Object.defineProperties",
  "Reflect.set",
]);

/** A call whose result is unused must have a side effect, which may be on `input`. */
function mayChangeArguments(
  call: ast.CallExpression,
  name: string,
  parent: ast.AnyNode | undefined,
): boolean {
  if (mutatingCalls.has(name)) return true;
  if (parent?.type !== "ExpressionStatement" || /^(console|logger)\.|\.push$/.test(name))
    return false;
  return call.arguments.some((given) => given.type === "Identifier" && given.name === "input");
}

/** Returns the keys of an object literal, or undefined unless all of them are known. */
function fieldsOf(value: ast.Expression): string[] | undefined {
  if (value.type !== "ObjectExpression") return undefined;
  const names = value.properties.map((property) => {
    if (property.type !== "Property" || property.computed) return undefined;
    return property.key.type === "Identifier" ? property.key.name : literalText(property.key);
  });
  return names.includes(undefined) || names.includes("__proto__") ? undefined : (names as string[]);
}

export class UsageFinder {
  /** `a.b.c` starts where `a` does, so these also tell whether a member belongs to a free name. */
  private readonly freeReadStarts = new Set<number>();
  private readonly input: ReadFinder;
  private readonly outputs: ReadFinder;
  private readonly results: ast.Expression[] = [];
  private readonly globalWrites: string[] = [];
  private readonly configKeys: string[] = [];
  private readonly mentions = {
    routeParams: [] as Mention[],
    queries: [] as Mention[],
    skips: [] as Mention[],
  };
  private assignsInput = false;
  private makesRequests = false;
  private changesObjects = false;
  /** The script writes into an object that it did not make, which may be an alias of `input`. */
  private changesRunObjects = false;

  constructor(
    freeReferences: FreeReference[],
    private readonly lineOf: LineFinder,
  ) {
    this.input = new ReadFinder(lineOf);
    this.outputs = new ReadFinder(lineOf);
    for (const { node, written } of freeReferences) {
      const { name, start } = node;
      if (!written) this.freeReadStarts.add(start);
      this.assignsInput ||= written && name === "input";
      this.makesRequests ||= name === "fetch" || name === "httpClient";
    }
  }

  visitIdentifier(node: ast.Identifier, ancestors: Ancestors): void {
    if (this.isRead(node, "input")) this.input.add(ancestors);
    if (this.isRead(node, "outputs")) this.outputs.add(ancestors);
  }

  visitMember(node: ast.MemberExpression, ancestors: Ancestors): void {
    if (!isWrittenBy(ancestors.at(-2) as ast.AnyNode, node)) return;
    this.changesObjects = true;
    this.changesRunObjects ||= this.freeReadStarts.has(node.start);
  }

  visitAssigned(target: ast.AnyNode): void {
    if (target.type !== "MemberExpression" || !this.isRead(target.object, "globalThis")) return;
    const key = literalKey(target);
    if (key !== undefined) this.globalWrites.push(key);
  }

  visitReturn({ argument }: ast.ReturnStatement, ancestors: Ancestors): void {
    if (argument && !ancestors.some(isFunction)) this.results.push(argument);
  }

  visitCall(call: ast.CallExpression, ancestors: Ancestors): void {
    const callee = calleeName(call);
    this.changesObjects ||= mayChangeArguments(call, callee, ancestors.at(-2));
    if (!this.freeReadStarts.has(call.callee.start)) return;

    const mention = (name: string) => ({ name, line: this.lineOf(call.start) });
    const first = literalText(call.arguments[0]);
    if (callee === "getConfig" && first) this.configKeys.push(first);
    if (callee === "getRouteParam" && first) this.mentions.routeParams.push(mention(first));
    if (callee === "dbQuery" && first) this.mentions.queries.push(mention(first));
    if (callee === "t.skip")
      this.mentions.skips.push(mention(literalText(call.arguments[1]) ?? ""));
  }

  finish(program: ast.Program): CheckerFacts {
    const last = program.body.at(-1);
    const isInputChanged =
      this.assignsInput || this.changesRunObjects || this.mayChange(this.input);
    const depth = this.changesObjects ? 1 : Infinity;
    const usage = {
      inputReads: this.input.reads(isInputChanged ? 0 : depth),
      outputReads: this.outputs.reads(1),
      ...this.mentions,
      ...this.describeResult(last, isInputChanged),
      lastLine: this.lineOf(last ? last.end - 1 : 0),
      changesObjects: this.changesObjects || this.input.isWritten,
      changesOutputs: this.mayChange(this.outputs),
      makesRequests: this.makesRequests,
    };
    const { globalWrites, configKeys, results } = this;
    return { usage, globalWrites, configKeys, returnsValue: results.length > 0 };
  }

  private mayChange(finder: ReadFinder): boolean {
    return finder.isWritten || (finder.escapes && this.changesObjects);
  }

  private isRead(node: ast.AnyNode, name: string): boolean {
    return node.type === "Identifier" && node.name === name && this.freeReadStarts.has(node.start);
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
    } else if (!isInputChanged && results.every((result) => this.isRead(result, "input"))) {
      returns = "input";
    }
    return { returns, returnedFields: [...new Set(fields.flatMap((names) => names ?? []))] };
  }
}
