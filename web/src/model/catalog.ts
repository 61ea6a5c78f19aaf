import type { BlockDeclaration, Declarations, FieldDeclaration, Kind } from "../api/types";
import { isStart } from "./canvas";

/** Returns undefined for a custom block that was deleted. */
export function declarationOf(
  declarations: Declarations,
  type: string,
): BlockDeclaration | undefined {
  return declarations.blocks.find((declaration) => declaration.type === type);
}

export function fieldOf(
  declarations: Declarations,
  type: string,
  name: string,
): FieldDeclaration | undefined {
  return declarationOf(declarations, type)?.fields.find((field) => field.name === name);
}

export function addableBlocks(declarations: Declarations, kind: Kind): BlockDeclaration[] {
  return declarations.blocks.filter((block) => block.kinds.includes(kind) && !isStart(block));
}

/** The handle that leads to the next block, rather than into a loop's body. */
export function mainHandle(declaration: BlockDeclaration | undefined): string | undefined {
  return declaration?.handles.find((handle) => !handle.wrapsChain)?.name;
}
