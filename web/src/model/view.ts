import type { Declarations } from "../api/declarations";
import type { CanvasView, Kind } from "../api/types";
import { withoutUnsetFields } from "./unset-fields";
import { type Block, type Canvas, type Edge, isNote } from "./canvas";

function readBlock(view: CanvasView["blocks"][number], declarations: Declarations): Block {
  const { key, type, note, data, position } = view;
  const fields = withoutUnsetFields(declarations, type, data);
  // A sticky note's `note` is its text, which its data has too.
  if (note !== undefined && !isNote(view)) fields.blockDescription = note;
  return { key, type, data: fields, position };
}

export function readCanvas(kind: Kind, view: CanvasView, declarations: Declarations): Canvas {
  const types = new Map(view.blocks.map(({ key, type }) => [key, type]));
  const handles = new Map(declarations.blocks.map(({ type, handles }) => [type, handles]));

  function readEdge(text: string): Edge {
    const [outlet = "", to = ""] = text.split(" → ");
    const [from = "", handle] = outlet.split(".");
    const onlyHandle = handles.get(types.get(from) ?? "")?.[0]?.name;
    return { from, handle: handle ?? onlyHandle ?? "source", to };
  }

  const blocks = view.blocks.map((block) => readBlock(block, declarations));
  return { kind, blocks, edges: view.edges.map(readEdge) };
}
