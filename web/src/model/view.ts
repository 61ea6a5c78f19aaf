import type { CanvasView, Declarations, Kind } from "../api/types";
import { withoutUnsetFields } from "./unset-fields";
import { type Block, type Canvas, isNote } from "./canvas";

function readBlock(view: CanvasView["blocks"][number], declarations: Declarations): Block {
  const { key, type, note, data, position } = view;
  const fields = withoutUnsetFields(declarations, type, data);
  // A sticky note's `note` is its text, which its data has too.
  if (note !== undefined && !isNote(view)) fields.blockDescription = note;
  return { key, type, data: fields, position };
}

export function readCanvas(kind: Kind, view: CanvasView, declarations: Declarations): Canvas {
  const blocks = view.blocks.map((block) => readBlock(block, declarations));
  return { kind, blocks, edges: view.edges };
}
