// Collects what code generation and the checker need to know, and refuses unsupported syntax.
import type * as ast from "acorn";
import { ancestor, make, type AncestorVisitors } from "acorn-walk";
import { CompileError } from "./error";
import type { LineFinder } from "./lines";
import { isFunction } from "./nodes";
import { Bindings } from "./scope";
import { UsageFinder, type CheckerFacts } from "./usage";

/** A use of a name that the script does not declare. */
export interface FreeName {
  name: string;
  start: number;
  end: number;
  written: boolean;
  /** The name stands for both key and value, as in `{ total }`. */
  shorthand: boolean;
}

export interface Analysis extends CheckerFacts {
  bindings: Bindings;
  /** The free names, in source order. */
  freeNames: FreeName[];
  imports: ast.ImportDeclaration[];
  /** The script has an `await` outside its own functions. */
  awaits: boolean;
}

function refuse(message: string): (node: ast.Node) => never {
  return (node) => {
    throw new CompileError(message, node.start);
  };
}

const refuseExport = refuse("A script cannot export. Use return to give its result.");

const refusingWalker = make({
  WithStatement: refuse("A script cannot use a with statement. Write out the object's name."),
  ImportExpression: refuse('A script cannot call import(). Write import name from "module".'),
  ExportAllDeclaration: refuseExport,
  ExportDefaultDeclaration: refuseExport,
  ExportNamedDeclaration: refuseExport,
  MetaProperty(node) {
    if (node.meta.name !== "import") return;
    throw new CompileError("A script is not a module, so it has no import.meta.", node.start);
  },
});

/** The `UsageFinder` shares this walk, because each walk of a large script is slow. */
export function analyze(program: ast.Program, lineOf: LineFinder): Analysis {
  const bindings = new Bindings(program);
  const usage = new UsageFinder(bindings.free, lineOf);
  const imports: ast.ImportDeclaration[] = [];
  const shorthandStarts = new Set<number>();
  const directEvals = new Set<ast.AnyNode>();
  let awaits = false;

  function noteShorthands({ properties }: ast.ObjectExpression | ast.ObjectPattern): void {
    for (const property of properties) {
      if (property.type === "Property" && property.shorthand) shorthandStarts.add(property.start);
    }
  }

  const visitors: AncestorVisitors<unknown> = {
    Identifier: (node, _, ancestors) => usage.visitIdentifier(node, ancestors),
    MemberExpression: (node, _, ancestors) => usage.visitMember(node, ancestors),
    ReturnStatement: (node, _, ancestors) => usage.visitReturn(node, ancestors),
    Pattern: (node) => usage.visitAssigned(node),
    UpdateExpression: ({ argument }) => usage.visitAssigned(argument),
    CallExpression(node, _, ancestors) {
      const { callee } = node;
      if (callee.type === "Identifier" && callee.name === "eval") directEvals.add(callee);
      usage.visitCall(node, ancestors);
    },
    ObjectExpression: noteShorthands,
    ObjectPattern: noteShorthands,
    ImportDeclaration: (node) => imports.push(node),
    AwaitExpression(_node, _, ancestors) {
      awaits ||= !ancestors.some(isFunction);
    },
    ForOfStatement(node, _, ancestors) {
      awaits ||= node.await && !ancestors.some(isFunction);
    },
  };
  ancestor(program, visitors, refusingWalker);

  const freeNames: FreeName[] = [];
  for (const { node, written } of bindings.free) {
    // A direct `eval` must stay as it is, because as a method it could not see the script's locals.
    if (directEvals.has(node)) continue;
    const { name, start, end } = node;
    freeNames.push({ name, start, end, written, shorthand: shorthandStarts.has(start) });
  }
  return { bindings, freeNames, imports, awaits, ...usage.finish(program) };
}
