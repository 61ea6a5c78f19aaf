import type { Pattern } from "acorn";

/** `body` holds `var`s: the script itself, a function's body or a class's static block. */
type ScopeKind = "body" | "parameters" | "block";

/** One level of local names. */
export class Scope {
  readonly strict: boolean;
  readonly inFunction: boolean;
  private readonly lexicalNames = new Set<string>();
  private readonly otherNames = new Set<string>();

  constructor(
    private readonly kind: ScopeKind,
    private readonly parent: Scope | undefined,
    strict = false,
  ) {
    this.strict = strict || (parent?.strict ?? false);
    this.inFunction = kind === "parameters" || (parent?.inFunction ?? false);
  }

  get body(): Scope {
    return this.kind === "body" || !this.parent ? this : this.parent.body;
  }

  /** For `let`, `const`, `class`, and a function inside a block. */
  declareLexical(name: string): void {
    this.lexicalNames.add(name);
  }

  declare(name: string): void {
    this.otherNames.add(name);
  }

  hasLexical(name: string): boolean {
    return this.lexicalNames.has(name);
  }

  resolves(name: string): boolean {
    if (this.lexicalNames.has(name) || this.otherNames.has(name)) return true;
    return this.parent?.resolves(name) ?? false;
  }

  /** In sloppy code, a block's function is also a `var`, unless a lexical name is in the way. */
  hoistFunction(name: string): void {
    for (let outer = this.parent; outer && !outer.hasLexical(name); outer = outer.parent) {
      if (outer.kind === "body") return outer.declare(name);
    }
  }
}

export function boundNames(pattern: Pattern | null | undefined): string[] {
  switch (pattern?.type) {
    case "Identifier":
      return [pattern.name];
    case "ArrayPattern":
      return pattern.elements.flatMap(boundNames);
    case "ObjectPattern":
      return pattern.properties.flatMap((property) =>
        boundNames(property.type === "Property" ? property.value : property),
      );
    case "AssignmentPattern":
      return boundNames(pattern.left);
    case "RestElement":
      return boundNames(pattern.argument);
    default:
      return [];
  }
}
