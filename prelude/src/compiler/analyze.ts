import type * as ast from "acorn";
import { base, recursive } from "acorn-walk";
import { CompileError } from "./error";
import { boundNames, Scope } from "./scope";

/** A use of a name that the script does not declare. */
export interface FreeName {
  name: string;
  start: number;
  end: number;
  written: boolean;
  /** Stands for both key and value, as in `{ total }`. */
  shorthand: boolean;
}

export interface Analysis {
  /** In source order. */
  freeNames: FreeName[];
  /** The `x` of each `globalThis.x = ...`. */
  globalWrites: string[];
  /** The `KEY` of each `getConfig("KEY")`. */
  configKeys: string[];
  /** The names declared anywhere in the script. */
  localNames: Set<string>;
  topScope: Scope;
  imports: ast.ImportDeclaration[];
  awaits: boolean;
  returnsValue: boolean;
}

/** `category` is one of acorn-walk's groups of node types, such as `Pattern`. */
type Visit = (node: ast.Node, scope: Scope, category?: string) => void;
type Visitor<Node> = (node: Node, scope: Scope, visit: Visit) => void;
type Visitors = Record<string, Visitor<never>>;

/** Visits the children of a node as acorn-walk would have. */
function descend(node: ast.Node, scope: Scope, visit: Visit, category = node.type): void {
  (base as Record<string, Visitor<ast.Node>>)[category]?.(node, scope, visit);
}

function hasUseStrict(statements: ast.Node[]): boolean {
  return statements.some((node) => "directive" in node && node.directive === "use strict");
}

function refuse(message: string): Visitor<ast.Node> {
  return (node) => {
    throw new CompileError(message, node.start);
  };
}

const refuseExport = refuse("A script cannot export. Use return to give its result.");

const refusals: Visitors = {
  WithStatement: refuse("A script cannot use a with statement. Write out the object's name."),
  ImportExpression: refuse('A script cannot call import(). Write import name from "module".'),
  ExportAllDeclaration: refuseExport,
  ExportDefaultDeclaration: refuseExport,
  ExportNamedDeclaration: refuseExport,
  MetaProperty(node: ast.MetaProperty) {
    if (node.meta.name !== "import") return;
    throw new CompileError("A script is not a module, so it has no import.meta.", node.start);
  },
};

export function literalKey({ computed, property }: ast.MemberExpression): string | undefined {
  if (!computed) return property.type === "Identifier" ? property.name : undefined;
  return property.type === "Literal" ? String(property.value) : undefined;
}

export function literalText(node: ast.AnyNode | undefined): string | undefined {
  if (node?.type === "Literal") return typeof node.value === "string" ? node.value : undefined;
  if (node?.type !== "TemplateLiteral" || node.expressions.length > 0) return undefined;
  return node.quasis[0]?.value.cooked ?? undefined;
}

/** Notes declarations and uses in one walk. Hoisting means that uses are resolved afterwards. */
class Analyzer {
  private readonly uses: { node: ast.Identifier; scope: Scope; written: boolean }[] = [];
  private readonly globalWrites: { key: string; scope: Scope }[] = [];
  private readonly configReads: { key: string; scope: Scope }[] = [];
  private readonly blockFunctions: { name: string; scope: Scope }[] = [];
  private readonly shorthandStarts = new Set<number>();
  private readonly imports: ast.ImportDeclaration[] = [];
  private awaits = false;
  private returnsValue = false;

  analyze(program: ast.Program): Analysis {
    const topScope = new Scope("body", undefined, hasUseStrict(program.body));
    topScope.declare("arguments");
    const visitors = { ...refusals, ...this.scopeVisitors(), ...this.useVisitors() };
    recursive(program, topScope, visitors);
    for (const { name, scope } of this.blockFunctions) scope.hoistFunction(name);

    const localUses = this.uses.filter(({ node, scope }) => scope.resolves(node.name));
    const freeNames = this.uses
      .filter(({ node, scope }) => !scope.resolves(node.name))
      .map(({ node: { name, start, end }, written }) => {
        return { name, start, end, written, shorthand: this.shorthandStarts.has(start) };
      })
      .sort((left, right) => left.start - right.start);
    return {
      freeNames,
      globalWrites: this.globalWrites
        .filter(({ scope }) => !scope.resolves("globalThis"))
        .map(({ key }) => key),
      configKeys: this.configReads
        .filter(({ scope }) => !scope.resolves("getConfig"))
        .map(({ key }) => key),
      localNames: new Set(localUses.map(({ node }) => node.name)),
      topScope,
      imports: this.imports,
      awaits: this.awaits,
      returnsValue: this.returnsValue,
    };
  }

  private scopeVisitors(): Visitors {
    const inBlock: Visitor<ast.Node> = (node, scope, visit) => {
      descend(node, new Scope("block", scope), visit);
    };
    return {
      BlockStatement: inBlock,
      ForStatement: inBlock,
      ForInStatement: this.visitForEach,
      ForOfStatement: this.visitForEach,
      Function: this.visitFunction,
      StaticBlock(node: ast.StaticBlock, scope, visit) {
        descend(node, new Scope("body", scope), visit);
      },
      SwitchStatement(node: ast.SwitchStatement, scope, visit) {
        visit(node.discriminant, scope);
        const inner = new Scope("block", scope);
        for (const branch of node.cases) visit(branch, inner);
      },
      CatchClause(node: ast.CatchClause, scope, visit) {
        const inner = new Scope("block", scope);
        for (const name of boundNames(node.param)) inner.declare(name);
        descend(node, inner, visit);
      },
      Class(node: ast.Class, scope, visit) {
        const inner = new Scope("block", scope, true);
        const owner = node.type === "ClassDeclaration" ? scope : inner;
        if (node.id) owner.declareLexical(node.id.name);
        descend(node, inner, visit, "Class");
      },
      VariableDeclaration(node: ast.VariableDeclaration, scope, visit) {
        for (const name of node.declarations.flatMap(({ id }) => boundNames(id))) {
          if (node.kind === "var") scope.body.declare(name);
          else scope.declareLexical(name);
        }
        descend(node, scope, visit);
      },
    };
  }

  private useVisitors(): Visitors {
    return {
      Identifier: (node: ast.Identifier, scope) => {
        this.uses.push({ node, scope, written: false });
      },
      VariablePattern: (node: ast.Identifier, scope) => {
        this.uses.push({ node, scope, written: true });
      },
      MemberPattern: (node: ast.MemberExpression, scope, visit) => {
        const key = literalKey(node);
        const onGlobal = node.object.type === "Identifier" && node.object.name === "globalThis";
        if (onGlobal && key !== undefined) this.globalWrites.push({ key, scope });
        descend(node, scope, visit);
      },
      UpdateExpression(node: ast.UpdateExpression, scope, visit) {
        visit(node.argument, scope, "Pattern");
      },
      CallExpression: ({ callee, arguments: args }: ast.CallExpression, scope, visit) => {
        const isGetConfig = callee.type === "Identifier" && callee.name === "getConfig";
        const key = isGetConfig ? literalText(args[0]) : undefined;
        if (key) this.configReads.push({ key, scope });
        // Called through the scope, `eval` would no longer see the script's locals.
        const isDirectEval = callee.type === "Identifier" && callee.name === "eval";
        for (const node of isDirectEval ? args : [callee, ...args]) visit(node, scope);
      },
      ObjectExpression: this.visitObject,
      ObjectPattern: this.visitObject,
      ImportDeclaration: (node: ast.ImportDeclaration) => {
        this.imports.push(node);
      },
      AwaitExpression: (node: ast.AwaitExpression, scope, visit) => {
        this.awaits ||= !scope.inFunction;
        descend(node, scope, visit);
      },
      ReturnStatement: (node: ast.ReturnStatement, scope, visit) => {
        this.returnsValue ||= !scope.inFunction && node.argument != null;
        descend(node, scope, visit);
      },
    };
  }

  private visitObject: Visitor<ast.ObjectExpression | ast.ObjectPattern> = (node, scope, visit) => {
    for (const property of node.properties) {
      if (property.type === "Property" && property.shorthand) {
        this.shorthandStarts.add(property.start);
      }
    }
    descend(node, scope, visit);
  };

  private visitForEach: Visitor<ast.ForInStatement | ast.ForOfStatement> = (node, scope, visit) => {
    this.awaits ||= !scope.inFunction && node.type === "ForOfStatement" && node.await;
    const inner = new Scope("block", scope);
    visit(node.left, inner, "Pattern");
    visit(node.right, inner);
    visit(node.body, inner);
  };

  private visitFunction: Visitor<ast.Function> = (node, scope, visit) => {
    const statements = node.body.type === "BlockStatement" ? node.body.body : [node.body];
    const parameters = new Scope("parameters", scope, hasUseStrict(statements));
    if (node.id) {
      if (node.type === "FunctionDeclaration") this.declareFunction(node, node.id.name, scope);
      else parameters.declare(node.id.name);
      visit(node.id, parameters, "Pattern");
    }
    for (const name of node.params.flatMap(boundNames)) parameters.declare(name);
    for (const parameter of node.params) visit(parameter, parameters, "Pattern");

    const body = new Scope("body", parameters);
    for (const statement of statements) visit(statement, body);
  };

  private declareFunction(node: ast.Function, name: string, scope: Scope): void {
    if (scope === scope.body) return scope.declare(name);
    scope.declareLexical(name);
    if (!scope.strict && !node.async && !node.generator) this.blockFunctions.push({ name, scope });
  }
}

export function analyze(program: ast.Program): Analysis {
  return new Analyzer().analyze(program);
}
