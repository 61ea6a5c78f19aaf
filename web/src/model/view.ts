import type { Declarations } from "../api/declarations";
import type { CanvasView, Kind } from "../api/types";
import type { Block, Canvas, Edge } from "./canvas";

function readBlock({ key, type, note, data, position }: CanvasView["blocks"][number]): Block {
  const fields = Object.fromEntries(Object.entries(data).filter(([, value]) => value !== null));
  // A sticky note's `note` is its text, which its data has too.
  if (note !== undefined && type !== "sticky_note") fields.blockDescription = note;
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

  return { kind, blocks: view.blocks.map(readBlock), edges: view.edges.map(readEdge) };
}
