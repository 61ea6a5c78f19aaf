// Acorn keeps the names of each scope in arrays, and searches them at each declaration. That takes
// quadratic time in a scope with many names, so the parser swaps a long array for a set.

export type DeclaredNames = string[] | NameSet;

/** Searching an array of up to this many names is quicker than building a set of them. */
const searchedNamesMax = 64;

/** Has the members of an array that acorn uses. */
class NameSet {
  /** Acorn reads the first name, which in the scope of a `catch` is its parameter. */
  readonly 0: string | undefined;
  private readonly names: Set<string>;

  constructor(names: string[]) {
    this[0] = names[0];
    this.names = new Set(names);
  }

  push(name: string): void {
    this.names.add(name);
  }

  /** Acorn asks only whether the result is -1. */
  indexOf(name: string): number {
    return this.names.has(name) ? 0 : -1;
  }
}

export function toSetIfLong(names: DeclaredNames): DeclaredNames {
  return Array.isArray(names) && names.length > searchedNamesMax ? new NameSet(names) : names;
}
