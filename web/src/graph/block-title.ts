import type { BlockDeclaration } from "../api/types";
import type { Block } from "../model/canvas";

/** The name that a person gave the block, or else that of its type. */
export function blockTitle(block: Block, declaration: BlockDeclaration | undefined): string {
  const { blockName } = block.data;
  if (typeof blockName === "string" && blockName.trim() !== "") return blockName;
  return declaration?.name ?? block.type;
}
