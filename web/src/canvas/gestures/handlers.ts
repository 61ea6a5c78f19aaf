// What the pointer does on the graph, other than dragging blocks.

import type { EdgeChange, FinalConnectionState, NodeChange, ReactFlowProps } from "@xyflow/react";

import type { Position } from "../../api/types";
import type { BlockNode, WireEdge } from "../../graph/elements";
import type { GraphActions } from "../../graph/graph-actions";
import { isNote } from "../../model/canvas";
import { moveBlocks, updateBlock } from "../../model/edits";
import { CARD, shifted, snap } from "../../model/geometry";
import { openPalette, placeAfter } from "../actions/adding";
import { cut, wire } from "../actions/connecting";
import { blockWithId, select } from "../actions/selecting";
import { type Editor, showOverlay } from "../editor";

type ClientPoint = { clientX: number; clientY: number };

function pointOf({ clientX, clientY }: ClientPoint): Position {
  return { x: clientX, y: clientY };
}

export function nodeIdAt(target: EventTarget | null): string | undefined {
  if (!(target instanceof Element)) return undefined;
  return target.closest<HTMLElement>(".react-flow__node")?.dataset.id;
}

export function applySelection(editor: Editor, changes: (NodeChange | EdgeChange)[]): void {
  const picks = changes.filter((change) => change.type === "select");
  if (picks.length === 0) return;
  const selection = new Set(editor.view.getState().selection);
  for (const { id, selected } of picks) {
    if (selected) selection.add(id);
    else selection.delete(id);
  }
  select(editor, selection);
}

/** A wire may end on a handle, anywhere on a card, or on empty space, where it asks for a block. */
function dropWire(
  editor: Editor,
  event: MouseEvent | TouchEvent,
  state: FinalConnectionState,
): void {
  const from = blockWithId(editor, state.fromNode?.id);
  const pointed = "changedTouches" in event ? event.changedTouches[0] : event;
  if (!from || !pointed) return;
  const outlet = { from: from.key, handle: state.fromHandle?.id ?? "source" };
  const point = pointOf(pointed);
  const under = document.elementFromPoint(point.x, point.y);
  const to = blockWithId(editor, (state.isValid && state.toNode?.id) || nodeIdAt(under));

  if (to === from || !editor.area.current?.contains(under)) return;
  if (to && !isNote(to)) return wire(editor, { ...outlet, to: to.key });
  const position = snap(
    shifted(editor.flow.screenToFlowPosition(point), { x: 0, y: -CARD.height / 2 }),
  );
  openPalette(editor, { ...placeAfter(editor, outlet), position }, point);
}

export function graphHandlers(editor: Editor): ReactFlowProps<BlockNode, WireEdge> {
  function openMenu(event: ClientPoint & { preventDefault: () => void }, id?: string): void {
    event.preventDefault();
    if (!id || !editor.view.getState().selection.has(id)) select(editor, id ? [id] : []);
    showOverlay(editor, { kind: "menu", at: pointOf(event) });
  }

  return {
    onEdgesChange: (changes) => applySelection(editor, changes),
    onConnectEnd: (event, state) => dropWire(editor, event, state),
    onPaneContextMenu: (event) => openMenu(event),
    onEdgeContextMenu: (event, { id }) => openMenu(event, id),
    onNodeContextMenu: (event, { id }) => {
      if (!(event.target instanceof HTMLTextAreaElement)) openMenu(event, id);
    },
    onPaneMouseMove: (event) => (editor.pointer.current = pointOf(event)),
    onPaneMouseLeave: () => {
      // A context menu's commands act where it was opened.
      if (editor.view.getState().overlay?.kind !== "menu") editor.pointer.current = null;
    },
  };
}

export function graphActions(editor: Editor): GraphActions {
  return {
    addAfter: (outlet, point) => openPalette(editor, placeAfter(editor, outlet), point),
    addInto: (edge, point) => openPalette(editor, { edge }, point),
    cut: (edge) => cut(editor, edge),
    write: (key, patch) => editor.document.editFields(key, patch),
    resize: (key, { x, y, width, height }) =>
      editor.document.edit((canvas) =>
        updateBlock(moveBlocks(canvas, new Map([[key, { x, y }]])), key, {
          size: { width, height },
        }),
      ),
    closeNote: () => editor.view.setState({ openNoteId: null }),
  };
}
