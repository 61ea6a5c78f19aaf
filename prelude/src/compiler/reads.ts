// How a script reads the fields of one name, such as `input`, and whether it allows for their absence.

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

export interface FieldRead {
  /** Empty where the value is used whole. */
  path: string[];
  /** For the name itself, and then for each step of the path. */
  isTested: boolean[];
  line: number;
  isConditional: boolean;
}

const branchingTypes = new Set([
  "IfStatement",
  "ConditionalExpression",
  "LogicalExpression",
  "SwitchCase",
  "ForStatement",
  "ForInStatement",
  "ForOfStatement",
  "WhileStatement",
  "CatchClause",
]);
const equalities = new Set(["==", "===", "!=", "!=="]);

const addingMethods = new Set(["push", "unshift", "splice", "fill"]);
const testingCalls = new Set(["Array.isArray", "Boolean", "Number.isFinite", "Number.isInteger"]);
const leavingTypes = new Set([
  "IfStatement",
  "SwitchStatement",
  "TryStatement",
  "ForStatement",
  "ForInStatement",
  "ForOfStatement",
  "WhileStatement",
]);

/** The path that `"a" in value`, `Object.hasOwn(value, "a")` or `value.hasOwnProperty("a")` asks for. */
function askedPath(parent: ast.AnyNode, path: string[]): string[] | undefined {
  if (parent.type === "BinaryExpression" && parent.operator === "in") {
    return [...path, literalText(parent.left) ?? ""];
  }
  if (parent.type !== "CallExpression") return undefined;
  const name = literalText(parent.arguments.at(-1)) ?? "";
  if (path.at(-1) === "hasOwnProperty") return [...path.slice(0, -1), name];
  return calleeName(parent) === "Object.hasOwn" ? [...path, name] : undefined;
}

/** Text and lists have these too, so they tell nothing about a value's fields. */
function isBuiltIn(name: string): boolean {
  return [Array, String, Number, Date].some((type) => name in type.prototype);
}

function isAbsence(node: ast.AnyNode): boolean {
  if (node.type === "Identifier") return node.name === "undefined";
  return node.type === "Literal" && node.raw === "null";
}

function isTestedBy(parent: ast.AnyNode, node: ast.AnyNode): boolean {
  if ("test" in parent && parent.test === node) return true;
  if (parent.type === "LogicalExpression") return parent.left === node || parent.operator === "&&";
  if (parent.type === "UnaryExpression") return ["!", "typeof"].includes(parent.operator);
  if (parent.type === "CallExpression") {
    return parent.callee === node ? parent.optional : testingCalls.has(calleeName(parent));
  }
  if (parent.type !== "BinaryExpression") return false;
  return equalities.has(parent.operator) && (isAbsence(parent.left) || isAbsence(parent.right));
}

/** Whether other code, or another name, gets the value that `parent` uses. */
function handsOn(parent: ast.AnyNode): boolean {
  if (parent.type === "VariableDeclarator") return parent.id.type !== "ObjectPattern";
  return parent.type !== "ReturnStatement" && parent.type !== "SpreadElement";
}

export class ReadFinder {
  /** The script assigns to something inside the value. */
  isWritten = false;
  /** It hands the whole value to other code, or gives it another name. */
  escapes = false;

  private readonly found: Omit<FieldRead, "isTested">[] = [];
  private readonly tested = new Set<string>();
  /** For each block, the end of its first statement that may return. */
  private readonly exitEnds = new Map<ast.AnyNode, number>();

  constructor(private readonly lineOf: LineFinder) {}

  add(ancestors: Ancestors): void {
    const nodes = ancestors.filter(({ type }) => type !== "ChainExpression").reverse();
    const path = this.followMembers(nodes);
    const [node, parent] = nodes.slice(path.length) as [ast.AnyNode, ast.AnyNode];
    // The parent's own child, which is a ChainExpression where the path has a `?.`.
    const outermost = ancestors[ancestors.indexOf(parent) + 1] ?? node;

    this.isWritten ||= isWrittenBy(parent, outermost) || addingMethods.has(path.at(-1) ?? "");
    this.escapes ||= path.length === 0 && handsOn(parent);
    this.noteTests(path, outermost, nodes.slice(path.length + 1));

    const line = this.lineOf((nodes[0] as ast.AnyNode).start);
    const isConditional = nodes.some(
      (outer) =>
        branchingTypes.has(outer.type) ||
        isFunction(outer) ||
        this.followsPossibleExit(outer, node),
    );
    const unpacked = this.unpack(parent, path);
    for (const each of unpacked.length > 0 ? unpacked : [path]) {
      this.found.push({ path: each, line, isConditional });
    }
  }

  /** Each path stops at `depth`, and before a name that is computed or built in. */
  reads(depth: number): FieldRead[] {
    return this.found.map((read) => {
      const end = read.path.findIndex(
        (name, index) => index >= depth || name === "" || isBuiltIn(name),
      );
      const path = end < 0 ? read.path : read.path.slice(0, end);
      const starts = [[], ...path.map((_, index) => path.slice(0, index + 1))];
      return {
        ...read,
        path,
        isTested: starts.map((start) => this.tested.has(JSON.stringify(start))),
      };
    });
  }

  /** Tells whether `outer` is a block in which a statement before `node` may have returned. */
  private followsPossibleExit(outer: ast.AnyNode, node: ast.AnyNode): boolean {
    if (outer.type !== "Program" && outer.type !== "BlockStatement") return false;
    let end = this.exitEnds.get(outer);
    if (end === undefined) {
      end = outer.body.find(({ type }) => leavingTypes.has(type))?.end ?? Infinity;
      this.exitEnds.set(outer, end);
    }
    return end <= node.start;
  }

  private markTested(path: string[]): void {
    this.tested.add(JSON.stringify(path));
  }

  /** The fields that are read one after another. `nodes` lead outwards from the name. */
  private followMembers(nodes: ast.AnyNode[]): string[] {
    const path: string[] = [];
    for (;;) {
      const [node, parent] = [nodes[path.length], nodes[path.length + 1]];
      if (parent?.type !== "MemberExpression" || parent.object !== node) return path;
      if (parent.optional) this.markTested(path);
      // No field has an empty name, so it stands for one that is computed.
      path.push(literalKey(parent) ?? "");
    }
  }

  /** `node` reads `path`, and `ancestors` lead outwards from it. */
  private noteTests(path: string[], node: ast.AnyNode, ancestors: ast.AnyNode[]): void {
    const parent = ancestors[0] as ast.AnyNode;
    const isAmongChoices = ancestors.slice(0, 2).every(({ type }) => type === "LogicalExpression");
    if (isTestedBy(parent, node) || isAmongChoices) this.markTested(path);
    if (ancestors.some(({ type }) => type === "TryStatement")) {
      for (let length = 0; length <= path.length; length++) this.markTested(path.slice(0, length));
    }
    const asked = askedPath(parent, path);
    if (asked) this.markTested(asked);
  }

  /** The paths that `const { a, b = 1 } = value` reads. */
  private unpack(parent: ast.AnyNode, path: string[]): string[][] {
    if (parent.type !== "VariableDeclarator" || parent.id.type !== "ObjectPattern") return [];
    return parent.id.properties.flatMap((property) => {
      if (property.type !== "Property" || property.computed || property.key.type !== "Identifier")
        return [];
      const inner = [...path, property.key.name];
      if (property.value.type === "AssignmentPattern") this.markTested(inner);
      return [inner];
    });
  }
}
