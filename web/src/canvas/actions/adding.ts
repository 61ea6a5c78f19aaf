import type { BlockDeclaration, Position } from "../../api/types";
import { paletteEntryOf } from "../../graph/block-groups";
import { type Canvas, type Edge, findBlock, isNote } from "../../model/canvas";
import { addableBlocks, declarationOf, mainHandle } from "../../model/catalog";
import { addBlocks, connect, splice } from "../../model/edits";
import { cardAround, COLUMN_WIDTH, freePlace, shifted } from "../../model/geometry";
import { draftBlock } from "../../model/keys";
import { initialData } from "../../model/initial-data";
import { occupyingEdge, type Outlet } from "../../model/wiring";
import { type Editor, openChooser, type Option } from "../editor";
import { blockWithId, open, selectedEdges, soleBlock } from "./selecting";

/** How far inside the graph's corner the palette opens, which is below the button for it. */
const PALETTE_INSET = { x: 16, y: 56 };

/** Where a new block goes. */
export interface Place {
  position?: Position;
  /** It follows this handle. */
  outlet?: Outlet;
  /** It is spliced into this edge. */
  edge?: Edge;
}

/** Returns a free position under the pointer, or else in the middle of the view. */
export function defaultPosition({ area, pointer, flow, document }: Editor): Position {
  const { x = 0, y = 0, width = 0, height = 0 } = area.current?.getBoundingClientRect() ?? {};
  const point = pointer.current ?? { x: x + width / 2, y: y + height / 2 };
  return freePlace(document.canvas, cardAround(flow.screenToFlowPosition(point)));
}

export function positionBy(canvas: Canvas, { outlet, edge }: Place): Position | undefined {
  const before = findBlock(canvas, (outlet ?? edge)?.from ?? "");
  if (!before) return undefined;
  const next = shifted(before.position, { x: COLUMN_WIDTH, y: 0 });
  const after = findBlock(canvas, edge?.to ?? "");
  return after && after.position.x > before.position.x
    ? { x: next.x, y: after.position.y }
    : freePlace(canvas, next);
}

export function addBlock(editor: Editor, type: string, place: Place = {}): void {
  const { document } = editor;
  const { declarations } = document;
  const declaration = declarationOf(declarations, type);
  if (!declaration) return;
  const position = place.position ?? positionBy(document.canvas, place) ?? defaultPosition(editor);
  const block = draftBlock(type, initialData(declaration), position);

  document.edit((canvas) => {
    const added = addBlocks(canvas, [block]);
    if (place.edge) return splice(added, block.key, place.edge, declarations);
    return place.outlet ? connect(added, { ...place.outlet, to: block.key }, declarations) : added;
  });
  open(editor, blockWithId(editor, block.key) ?? block);
}

function fits(declaration: BlockDeclaration, { outlet, edge }: Place): boolean {
  if (edge) return mainHandle(declaration) !== undefined;
  return !outlet || !isNote(declaration);
}

export function outletText({ from, handle }: Outlet): string {
  return handle === "source" ? from : `${from} (${handle})`;
}

function titleFor({ outlet, edge }: Place): string {
  if (edge) return `Add between ${outletText(edge)} and ${edge.to}`;
  return outlet ? `Add after ${outletText(outlet)}` : "Add a block";
}

/** Opens the palette, by default in the graph's corner. */
export function openPalette(editor: Editor, place: Place = {}, at?: Position): void {
  const options = addableBlocks(editor.document.declarations, editor.target.kind)
    .filter((declaration) => fits(declaration, place))
    .sort((left, right) => paletteEntryOf(left.type).rank - paletteEntryOf(right.type).rank)
    .map(({ type, name, summary }): Option => ({
      id: type,
      title: name,
      detail: summary,
      aliases: type,
      icon: paletteEntryOf(type).icon,
      group: paletteEntryOf(type).group,
      blockType: type,
      choose: () => addBlock(editor, type, place),
    }));
  const corner = editor.area.current?.getBoundingClientRect() ?? { x: 0, y: 0 };
  openChooser(editor, {
    title: titleFor(place),
    placeholder: "Search blocks",
    options,
    at: at ?? shifted(corner, PALETTE_INSET),
  });
}

/** If the handle takes one edge and has it already, the new block is spliced into that edge. */
export function placeAfter({ document }: Editor, outlet: Outlet): Place {
  const edge = occupyingEdge(document.canvas, outlet, document.declarations);
  return edge ? { edge } : { outlet };
}

/** Calls `onOutlet` with the selected block's handle, after asking which one if it has several. */
export function withOutlet(editor: Editor, onOutlet: (outlet: Outlet) => void): void {
  const block = soleBlock(editor);
  if (!block) return;
  const handles = declarationOf(editor.document.declarations, block.type)?.handles ?? [];
  const options = handles.map(({ name, meaning }) => ({
    id: name,
    title: name === "source" ? "next" : name,
    detail: meaning,
    choose: () => onOutlet({ from: block.key, handle: name }),
  }));
  if (options.length === 1) return options[0]?.choose();
  openChooser(editor, { title: `Leave ${block.key} by`, placeholder: "Search handles", options });
}

export function soleBlockHasOutlet(editor: Editor): boolean {
  const declaration = declarationOf(editor.document.declarations, soleBlock(editor)?.type ?? "");
  return Boolean(declaration?.handles.length);
}

/** The new block goes after the selected block, into the selected wire, or else on its own. */
export function openPaletteForSelection(editor: Editor): void {
  if (soleBlockHasOutlet(editor)) {
    return withOutlet(editor, (outlet) => openPalette(editor, placeAfter(editor, outlet)));
  }
  const edge = editor.view.getState().selection.size === 1 ? selectedEdges(editor)[0] : undefined;
  const at = editor.pointer.current ?? undefined;
  openPalette(editor, edge ? { edge } : { position: defaultPosition(editor) }, at);
}
