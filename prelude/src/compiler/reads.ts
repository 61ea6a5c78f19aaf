// Finds which fields a script reads of one name, such as `input`, and whether it checks them first.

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
  /** The path is empty where the script uses the whole value. */
  path: string[];
  /** Tells whether the script allows for a missing value: first the name, then each field. */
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
const equalityOperators = new Set(["==", "===", "!=", "!=="]);

const mutatingMethods = new Set(["push", "unshift", "splice", "fill"]);
const typeCheckCalls = new Set(["Array.isArray", "Boolean", "Number.isFinite", "Number.isInteger"]);
const controlFlowTypes = new Set([
  "IfStatement",
  "SwitchStatement",
  "TryStatement",
  "ForStatement",
  "ForInStatement",
  "ForOfStatement",
  "WhileStatement",
]);

/** Returns the path that `in`, `Object.hasOwn` or `hasOwnProperty` tests for. */
function presenceCheckPath(parent: ast.AnyNode, path: string[]): string[] | undefined {
  if (parent.type === "BinaryExpression" && parent.operator === "in") {
    return [...path, literalText(parent.left) ?? ""];
  }
  if (parent.type !== "CallExpression") return undefined;
  const name = literalText(parent.arguments.at(-1)) ?? "";
  if (path.at(-1) === "hasOwnProperty") return [...path.slice(0, -1), name];
  return calleeName(parent) === "Object.hasOwn" ? [...path, name] : undefined;
}

/**
 * A name such as `length` or `map` may belong to a built-in type, so it is not taken for a field.
 */
function isBuiltIn(name: string): boolean {
  return [Array, String, Number, Date].some((type) => name in type.prototype);
}

function isNullishLiteral(node: ast.AnyNode): boolean {
  if (node.type === "Identifier") return node.name === "undefined";
  return node.type === "Literal" && node.raw === "null";
}

function isTestedBy(parent: ast.AnyNode, node: ast.AnyNode): boolean {
  if ("test" in parent && parent.test === node) return true;
  if (parent.type === "LogicalExpression") return parent.left === node || parent.operator === "&&";
  if (parent.type === "UnaryExpression") return ["!", "typeof"].includes(parent.operator);
  if (parent.type === "CallExpression") {
    return parent.callee === node ? parent.optional : typeCheckCalls.has(calleeName(parent));
  }
  if (parent.type !== "BinaryExpression") return false;
  return (
    equalityOperators.has(parent.operator) &&
    (isNullishLiteral(parent.left) || isNullishLiteral(parent.right))
  );
}

/** Tells whether `parent` passes the value to other code or gives it another name. */
function escapesThrough(parent: ast.AnyNode): boolean {
  if (parent.type === "VariableDeclarator") return parent.id.type !== "ObjectPattern";
  return parent.type !== "ReturnStatement" && parent.type !== "SpreadElement";
}

export class ReadFinder {
  /** The script assigns to something inside the value. */
  isWritten = false;
  /** The script passes the whole value to other code, or gives it another name. */
  escapes = false;

  private readonly found: Omit<FieldRead, "isTested">[] = [];
  private readonly tested = new Set<string>();
  /** Caches, for each block, where its first statement that may return ends. */
  private readonly exitEnds = new Map<ast.AnyNode, number>();

  constructor(private readonly lineOf: LineFinder) {}

  add(ancestors: Ancestors): void {
    const nodes = ancestors.filter(({ type }) => type !== "ChainExpression").reverse();
    const path = this.followMembers(nodes);
    const [node, parent] = nodes.slice(path.length) as [ast.AnyNode, ast.AnyNode];
    // Where the path has a `?.`, the parent's child is the ChainExpression around `node`.
    const outermost = ancestors[ancestors.indexOf(parent) + 1] ?? node;

    this.isWritten ||= isWrittenBy(parent, outermost) || mutatingMethods.has(path.at(-1) ?? "");
    this.escapes ||= path.length === 0 && escapesThrough(parent);
    this.noteTests(path, outermost, nodes.slice(path.length + 1));

    const line = this.lineOf((nodes[0] as ast.AnyNode).start);
    const isConditional = nodes.some(
      (outer) =>
        branchingTypes.has(outer.type) ||
        isFunction(outer) ||
        this.followsPossibleExit(outer, node),
    );
    const destructured = this.destructuredPaths(parent, path);
    for (const each of destructured.length > 0 ? destructured : [path]) {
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
      const prefixes = [[], ...path.map((_, index) => path.slice(0, index + 1))];
      return {
        ...read,
        path,
        isTested: prefixes.map((prefix) => this.tested.has(JSON.stringify(prefix))),
      };
    });
  }

  /** Tells whether `outer` is a block in which a statement before `node` may have returned. */
  private followsPossibleExit(outer: ast.AnyNode, node: ast.AnyNode): boolean {
    if (outer.type !== "Program" && outer.type !== "BlockStatement") return false;
    let end = this.exitEnds.get(outer);
    if (end === undefined) {
      end = outer.body.find(({ type }) => controlFlowTypes.has(type))?.end ?? Infinity;
      this.exitEnds.set(outer, end);
    }
    return end <= node.start;
  }

  private markTested(path: string[]): void {
    this.tested.add(JSON.stringify(path));
  }

  /**
   * Returns `["a", "b"]` for `input.a.b`. `nodes` are the name and its ancestors, innermost first.
   */
  private followMembers(nodes: ast.AnyNode[]): string[] {
    const path: string[] = [];
    for (;;) {
      const [node, parent] = [nodes[path.length], nodes[path.length + 1]];
      if (parent?.type !== "MemberExpression" || parent.object !== node) return path;
      if (parent.optional) this.markTested(path);
      // An empty string stands for a computed key.
      path.push(literalKey(parent) ?? "");
    }
  }

  /** `node` is the expression that reads `path`. Its `ancestors` come innermost first. */
  private noteTests(path: string[], node: ast.AnyNode, ancestors: ast.AnyNode[]): void {
    const parent = ancestors[0] as ast.AnyNode;
    const isInLogicalChain = ancestors
      .slice(0, 2)
      .every(({ type }) => type === "LogicalExpression");
    if (isTestedBy(parent, node) || isInLogicalChain) this.markTested(path);
    if (ancestors.some(({ type }) => type === "TryStatement")) {
      for (let length = 0; length <= path.length; length++) this.markTested(path.slice(0, length));
    }
    const checked = presenceCheckPath(parent, path);
    if (checked) this.markTested(checked);
  }

  /** Returns the paths that `const { a, b = 1 } = value` reads. */
  private destructuredPaths(parent: ast.AnyNode, path: string[]): string[][] {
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
