import { Spline } from "lucide-react";

import { type Block, type Edge, edgeName, isNote, isStart } from "../../model/canvas";
import { connect, disconnect, edgesOpenTo, moveBlocks, splice } from "../../model/edits";
import { connectionError, upstreamOf } from "../../model/wiring";
import { toast } from "../../ui/toast";
import { type Editor, openChooser, type Option } from "../editor";
import { outletText, positionBy, withOutlet } from "./adding";
import { optionFor } from "./finding";
import { focusBlock, soleBlock } from "./selecting";

/** Draws an edge, or says why it cannot be drawn. */
export function wire({ document }: Editor, edge: Edge): void {
  const reason = connectionError(document.canvas, edge.from, edge.to);
  if (reason) return toast(reason);
  document.edit((canvas) => connect(canvas, edge, document.declarations));
}

export function cut({ document }: Editor, edge: Edge): void {
  document.edit((canvas) => disconnect(canvas, [edge]));
}

export function chooseTarget(editor: Editor): void {
  withOutlet(editor, (outlet) => {
    const { blocks, edges } = editor.document.canvas;
    const earlier = upstreamOf(edges, outlet.from);
    const options = blocks
      .filter((block) => !isStart(block) && !isNote(block) && !earlier.has(block.key))
      .map((block) => optionFor(editor, block, () => wire(editor, { ...outlet, to: block.key })));
    openChooser(editor, {
      title: `Connect ${outletText(outlet)} to`,
      placeholder: "Search by name or key",
      options,
    });
  });
}

function chooseEdge(
  editor: Editor,
  title: string,
  edges: Edge[],
  choose: (edge: Edge) => void,
): void {
  const options = edges.map((edge): Option => ({
    id: edgeName(edge),
    title: `${outletText(edge)} → ${edge.to}`,
    icon: Spline,
    choose: () => choose(edge),
  }));
  openChooser(editor, { title, placeholder: "Search wires", options });
}

export function chooseWireToCut(editor: Editor): void {
  const key = soleBlock(editor)?.key;
  const edges = editor.document.canvas.edges.filter(({ from, to }) => from === key || to === key);
  chooseEdge(editor, `Disconnect ${key}`, edges, (edge) => cut(editor, edge));
}

export function wiresOpenTo({ document }: Editor, block: Block | undefined): Edge[] {
  return block ? edgesOpenTo(document.canvas, block, document.declarations) : [];
}

export function chooseWireToSplice(editor: Editor): void {
  const { document } = editor;
  const block = soleBlock(editor);
  if (!block) return;
  chooseEdge(editor, `Move ${block.key} into`, wiresOpenTo(editor, block), (edge) => {
    document.edit((canvas) => {
      const position = positionBy(canvas, { edge }) ?? block.position;
      const moved = moveBlocks(canvas, new Map([[block.key, position]]));
      return splice(moved, block.key, edge, document.declarations);
    });
    focusBlock(editor, soleBlock(editor));
  });
}
