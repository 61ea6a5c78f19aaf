import { flushSync } from "react-dom";

import type { Position } from "../../api/types";
import { wiresOf } from "../../graph/elements";
import type { InspectorTab } from "../../inspector/inspector";
import { type Block, type Edge, findBlock, idOf, isNote } from "../../model/canvas";
import { neighbourOf } from "../../model/geometry";
import type { Editor } from "../editor";

const CODE_CONTROL = '[data-inline="false"] [contenteditable=true]';
const FIRST_CONTROL = "input, select, textarea, [contenteditable=true]";

export function blockWithId(
  { document }: Editor,
  id: string | null | undefined,
): Block | undefined {
  return document.canvas.blocks.find((block) => idOf(block) === id);
}

export function selectedBlocks({ document, view }: Editor): Block[] {
  const { selection } = view.getState();
  return document.canvas.blocks.filter((block) => selection.has(idOf(block)));
}

/** The selected block, if there is just one. */
export function soleBlock(editor: Editor): Block | undefined {
  const blocks = selectedBlocks(editor);
  return blocks.length === 1 ? blocks[0] : undefined;
}

export function selectedEdges({ document, view }: Editor): Edge[] {
  const { selection } = view.getState();
  return wiresOf(document.canvas, new Map(), document.declarations)
    .filter(({ id }) => selection.has(id))
    .flatMap(({ data }) => data?.edge ?? []);
}

/** An open inspector follows the selection, and closes unless that is one block. */
export function select(editor: Editor, ids: Iterable<string>): void {
  const selection = new Set(ids);
  const sole = selection.size === 1 ? blockWithId(editor, [...selection][0]) : undefined;
  const followed = sole && !isNote(sole) ? idOf(sole) : null;
  editor.view.setState(({ inspectedId }) => ({ selection, inspectedId: inspectedId && followed }));
}

/** Brings a block into view and gives it the focus, once all that changed has been drawn. */
export function focusBlock(editor: Editor, block: Block | undefined): void {
  flushSync(() => editor.view.setState({}));
  if (block) flushSync(() => editor.reveal(block));
  const area = editor.area.current;
  const card = block && area?.querySelector<HTMLElement>(`[data-id="${CSS.escape(idOf(block))}"]`);
  (card ?? area)?.focus({ preventScroll: true });
}

export function goTo(editor: Editor, block: Block): void {
  select(editor, [idOf(block)]);
  focusBlock(editor, block);
}

export function inspect(editor: Editor, block: Block, tab: InspectorTab): void {
  const id = idOf(block);
  editor.document.markSeen([block.key]);
  editor.view.setState({ selection: new Set([id]), inspectedId: id, tab, showsHistory: false });
  focusBlock(editor, block);
}

/** Opens the first field that waits for a choice between two values. False if there is none. */
export function showConflict(editor: Editor): boolean {
  const { canvas, conflicts } = editor.document.state;
  const block = conflicts[0] && findBlock(canvas, conflicts[0].key);
  if (block) inspect(editor, block, "Parameters");
  return block !== undefined;
}

/** Opens a block's parameters, or a note's text. */
export function open(editor: Editor, block: Block): void {
  if (!isNote(block)) return inspect(editor, block, "Parameters");
  goTo(editor, block);
  editor.document.markSeen([block.key]);
  editor.view.setState({ openNoteId: idOf(block) });
}

export function openForTyping(editor: Editor, block: Block): void {
  open(editor, block);
  if (!isNote(block)) editor.side.current?.querySelector<HTMLElement>(FIRST_CONTROL)?.focus();
}

/** As `open`, with the caret in the block's code if it has any. */
export function openAtCode(editor: Editor, block: Block): void {
  open(editor, block);
  if (!isNote(block)) editor.side.current?.querySelector<HTMLElement>(CODE_CONTROL)?.focus();
}

export function closeInspector(editor: Editor): void {
  const block = blockWithId(editor, editor.view.getState().inspectedId);
  editor.document.stopTyping();
  editor.view.setState({ inspectedId: null });
  focusBlock(editor, block);
}

/** Closes the innermost thing that is open, or else selects nothing. */
export function closeOrDeselect(editor: Editor): void {
  const { openNoteId, inspectedId, showsHistory } = editor.view.getState();
  if (inspectedId) return closeInspector(editor);
  if (!openNoteId && !showsHistory) select(editor, []);
  editor.view.setState({ openNoteId: null, showsHistory: false });
  focusBlock(editor, soleBlock(editor));
}

/** Selects the next block in a direction, in place of the selection or as well. */
export function selectNeighbour(
  editor: Editor,
  direction: Position,
  mode: "replace" | "extend",
): void {
  const { canvas } = editor.document;
  const selection = [...editor.view.getState().selection];
  const current = blockWithId(editor, selection.at(-1));
  const next = current ? neighbourOf(canvas, current, direction) : canvas.blocks[0];
  if (!next) return;
  const kept = mode === "extend" ? selection.filter((id) => id !== idOf(next)) : [];
  select(editor, [...kept, idOf(next)]);
  focusBlock(editor, next);
}
