import type { Position } from "../../api/types";
import { FIT_OPTIONS } from "../../graph/graph";
import { isStart } from "../../model/canvas";
import { disconnect, removeBlocks, shiftBlocks } from "../../model/edits";
import { GRID } from "../../model/geometry";
import { toast } from "../../ui/toast";
import type { Editor } from "../editor";
import { focusBlock, select, selectedBlocks, selectedEdges } from "./selecting";

const NUDGE = 2 * GRID;

export function nudge(editor: Editor, { x, y }: Position): void {
  const by = { x: x * NUDGE, y: y * NUDGE };
  editor.document.edit((canvas) => shiftBlocks(canvas, selectedBlocks(editor), by), "nudge");
  const [first] = selectedBlocks(editor);
  if (first) editor.reveal(first);
}

export function deleteSelection(editor: Editor): void {
  const [blocks, edges] = [selectedBlocks(editor), selectedEdges(editor)];
  if (blocks.length > 0 && blocks.every(isStart)) {
    return toast("The entrypoint and the error handler belong to every canvas.");
  }
  editor.document.edit((canvas) => removeBlocks(disconnect(canvas, edges), blocks));
  select(editor, []);
  focusBlock(editor, undefined);
}

export function fitAll({ flow, document }: Editor): void {
  if (document.canvas.blocks.length > 0) void flow.fitView(FIT_OPTIONS);
}

export async function layOut(editor: Editor): Promise<void> {
  const { saver } = editor;
  await saver.changeOnServer(() => saver.remote.layOut());
  fitAll(editor);
}
