// Finds out which names a script declares, and which it leaves free. eslint-scope does the
// analysis.
import type { Identifier, Program } from "acorn";
import { Referencer, ScopeManager, type Definition, type Scope, type Variable } from "eslint-scope";

export interface FreeReference {
  node: Identifier;
  written: boolean;
}

/** eslint-scope is typed for ESTree. Its nodes are acorn's here, which also have a position. */
function startOf(node: object): number {
  return (node as Identifier).start;
}

class ScriptReferencer extends Referencer {
  /** An import serves the whole canvas, so its names stay free here and are bound later. */
  override ImportDeclaration(): void {}

  /**
   * Closing the global scope would define a variable for each free assignment, and is not needed.
   */
  override close(node: Scope["block"]): void {
    if (node.type === "Program")
      Object.assign(this.scopeManager.scopes[0] as Scope, { __close() {} });
    super.close(node);
  }
}

/** Returns the scope of the script's own function first, and then those inside it. */
function findScopes(program: Program): Scope[] {
  // `commonjs` makes the program the body of a function, as a script is.
  const manager = new ScopeManager({ ecmaVersion: 2025, sourceType: "commonjs", ignoreEval: true });
  // These two private indexes serve only `getDeclaredVariables` and `acquire`, and they are slow to
  // fill. The first takes quadratic time for a declaration of many names.
  const noIndex = { get() {}, set() {} };
  Object.assign(manager, { __declaredVariables: noIndex, __nodeToScope: noIndex });
  new ScriptReferencer({ fallback: "iteration" }, manager).visit(program);
  return manager.scopes.slice(1);
}

function isPlainFunction({ node }: Definition): boolean {
  return node.type === "FunctionDeclaration" && !node.async && !node.generator;
}

/**
 * In sloppy mode, a function that is declared in a block is also a `var` of the enclosing function,
 * unless a block in between declares the same name (ECMAScript, Annex B.3.3). eslint-scope does not
 * implement this rule.
 */
function isHoisted({ name, scope, defs }: Variable): boolean {
  if (!defs.every(isPlainFunction)) return false;
  for (let outer = scope.upper; outer && outer !== scope.variableScope; outer = outer.upper) {
    const { block } = outer;
    const isSimpleCatch = block.type === "CatchClause" && block.param?.type === "Identifier";
    if (outer.set.has(name) && !isSimpleCatch) return false;
  }
  return true;
}

/** Returns the identifiers that refer to a hoisted function from outside its block. */
function findHoistedUses(scopes: Scope[]): object[] {
  const namesByFunction = new Map<Scope, Set<string>>();
  for (const scope of scopes) {
    const { variables, variableScope, isStrict } = scope;
    if (isStrict || scope === variableScope) continue;
    for (const { name } of variables.filter(isHoisted)) {
      const names = namesByFunction.get(variableScope) ?? new Set();
      namesByFunction.set(variableScope, names.add(name));
    }
  }
  return [...namesByFunction].flatMap(([{ block, through }, names]) => {
    // The default value of a parameter cannot see a `var` of the body.
    const bodyStart = "params" in block ? startOf(block.body) : 0;
    return through
      .map(({ identifier }) => identifier)
      .filter((identifier) => names.has(identifier.name) && startOf(identifier) >= bodyStart);
  });
}

function findFreeReferences(scopes: Scope[], top: Scope): FreeReference[] {
  const hoistedUses = new Set(findHoistedUses(scopes));
  return (
    top.through
      .filter(({ identifier }) => !hoistedUses.has(identifier))
      .map((reference) => ({
        node: reference.identifier as Identifier,
        written: reference.isWrite(),
      }))
      .sort((left, right) => left.node.start - right.node.start)
      // A target with a default value, as in `[a = 1] = b`, has a reference for each value.
      .filter(({ node }, index, all) => index === 0 || node !== all[index - 1]?.node)
  );
}

function isLexical({ type, kind }: Definition): boolean {
  return type === "ClassName" || kind === "let" || kind === "const";
}

/** What one script declares, and which of its identifiers refer to nothing that it declares. */
export class Bindings {
  /** Lists each free identifier once, in source order. */
  readonly free: FreeReference[];
  private readonly scopes: Scope[];
  private readonly top: Scope;

  constructor(program: Program) {
    this.scopes = findScopes(program);
    this.top = this.scopes[0] as Scope;
    this.free = findFreeReferences(this.scopes, this.top);
  }

  get isStrict(): boolean {
    return this.top.isStrict;
  }

  declaresAnywhere(name: string): boolean {
    return this.scopes.some(({ set }) => set.has(name));
  }

  /** Tells whether a top-level `let`, `const` or `class` has this name. */
  declaresLexically(name: string): boolean {
    return this.top.set.get(name)?.defs.some(isLexical) ?? false;
  }

  /**
   * The order is that of first mention, because the checker suggests the first of equal matches.
   */
  localNames(): Set<string> {
    const mentions = this.scopes
      .flatMap(({ variables }) => variables)
      .flatMap(({ identifiers, references }) => [identifiers[0], references[0]?.identifier])
      .filter((identifier) => identifier !== undefined)
      .sort((left, right) => startOf(left) - startOf(right));
    return new Set(mentions.map(({ name }) => name));
  }
}
