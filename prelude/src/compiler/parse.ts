import { Parser, type Node, type Options, type Program } from "acorn";
import { toSetIfLong, type DeclaredNames } from "./declared-names";
import { CompileError } from "./error";

/** An import declaration or specifier. Those that TypeScript would erase are marked. */
export type MaybeTypeOnly = Node & { typeOnly?: boolean };

/** The part of acorn's plugin interface that is used here. Acorn's own types do not declare it. */
declare class ParserInternals {
  input: string;
  /** Where the current token ends. */
  end: number;
  currentScope(): Record<"var" | "lexical" | "functions", DeclaredNames>;
  declareName(name: string, kind: number, position: number): void;
  isContextual(word: string): boolean;
  next(): void;
  parseImportSpecifier(): MaybeTypeOnly;
  parseImportSpecifiers(): MaybeTypeOnly[];
  parseImport(node: MaybeTypeOnly): MaybeTypeOnly;
}

interface ParserClass {
  new (): ParserInternals;
  parse(source: string, options: Options): Program;
}

/** Matches the text after `type` where that is a name, as in `import type from "x"`. */
const afterTypeAsName = /\s*(?:[,}]|as\s|from\s*["'])/y;

// eslint-scope reads the `range` of a few nodes. Acorn's `ranges` option would allocate an array
// for every node, so its node class gets a getter instead. Acorn's types do not export that class.
Object.defineProperty(Reflect.get(Parser, "acorn").Node.prototype, "range", {
  get(this: Node) {
    return [this.start, this.end];
  },
});

class ScriptParser extends (Parser as unknown as ParserClass) {
  private importsOnlyTypes = false;

  override declareName(name: string, kind: number, position: number): void {
    const scope = this.currentScope();
    scope.var = toSetIfLong(scope.var);
    scope.lexical = toSetIfLong(scope.lexical);
    scope.functions = toSetIfLong(scope.functions);
    super.declareName(name, kind, position);
  }

  override parseImport(node: MaybeTypeOnly): MaybeTypeOnly {
    this.importsOnlyTypes = false;
    return Object.assign(super.parseImport(node), { typeOnly: this.importsOnlyTypes });
  }

  override parseImportSpecifiers(): MaybeTypeOnly[] {
    this.importsOnlyTypes = this.skipTypeModifier();
    return super.parseImportSpecifiers();
  }

  override parseImportSpecifier(): MaybeTypeOnly {
    const typeOnly = this.skipTypeModifier();
    return Object.assign(super.parseImportSpecifier(), { typeOnly });
  }

  private skipTypeModifier(): boolean {
    afterTypeAsName.lastIndex = this.end;
    if (!this.isContextual("type") || afterTypeAsName.test(this.input)) return false;
    this.next();
    return true;
  }
}

/** Parses the script with no function around it, so that a stray `}` cannot close that function. */
export function parseScript(source: string): Program {
  try {
    return ScriptParser.parse(source, {
      ecmaVersion: 2025,
      sourceType: "script",
      allowAwaitOutsideFunction: true,
      allowHashBang: false,
      allowImportExportEverywhere: true,
      allowReturnOutsideFunction: true,
    });
  } catch (error) {
    if (!(error instanceof SyntaxError && "pos" in error)) throw error;
    throw new CompileError(error.message.replace(/ \(\d+:\d+\)$/, ""), Number(error.pos));
  }
}
