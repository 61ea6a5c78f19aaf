// Small questions about nodes of the syntax tree.
import type * as ast from "acorn";

/** The nodes from the program down to one node, which comes last, as acorn-walk lists them. */
export type Ancestors = ast.AnyNode[];

/** Returns the `b` of `a.b` or `a["b"]`. */
export function literalKey({ computed, property }: ast.MemberExpression): string | undefined {
  if (!computed) return property.type === "Identifier" ? property.name : undefined;
  return property.type === "Literal" ? String(property.value) : undefined;
}

/** Returns the value of a string literal, or of a template that has no substitutions. */
export function literalText(node: ast.AnyNode | undefined): string | undefined {
  if (node?.type === "Literal") return typeof node.value === "string" ? node.value : undefined;
  if (node?.type !== "TemplateLiteral" || node.expressions.length > 0) return undefined;
  return node.quasis[0]?.value.cooked ?? undefined;
}

/** Returns a name such as `fetch` or `Object.assign`, or "" for any longer callee. */
export function calleeName({ callee }: ast.CallExpression): string {
  if (callee.type === "Identifier") return callee.name;
  if (callee.type !== "MemberExpression" || callee.object.type !== "Identifier") return "";
  return `${callee.object.name}.${literalKey(callee)}`;
}

export function isFunction({ type }: ast.AnyNode): boolean {
  return (
    type === "FunctionDeclaration" ||
    type === "FunctionExpression" ||
    type === "ArrowFunctionExpression"
  );
}

export function isWrittenBy(parent: ast.AnyNode, node: ast.AnyNode): boolean {
  switch (parent.type) {
    case "UnaryExpression":
      return parent.operator === "delete";
    case "UpdateExpression":
    case "ArrayPattern":
    case "ObjectPattern":
    case "RestElement":
      return true;
    case "AssignmentExpression":
    case "AssignmentPattern":
    case "ForInStatement":
    case "ForOfStatement":
      return parent.left === node;
    default:
      return false;
  }
}
