import type { NodeChange } from "@xyflow/react";
import { type DragEvent, useCallback, useMemo, useState } from "react";

import type { Position } from "../../api/types";
import type { BlockNode, WireEdge } from "../../graph/elements";
import { type Edge, edgeName } from "../../model/canvas";
import { moveBlocks, splice } from "../../model/edits";
import { cardAround, edgeUnder } from "../../model/geometry";
import { isWired } from "../../model/wiring";
import { toast } from "../../ui/toast";
import { addBlock } from "../actions/adding";
import { wiresOpenTo } from "../actions/connecting";
import { importFile } from "../actions/flow-files";
import { BLOCK_DRAG_TYPE } from "../chooser";
import { type Editor, showOverlay } from "../editor";

type Frame = Partial<Pick<BlockNode, "position" | "width" | "height" | "measured">>;

interface Dragging {
  /** The nodes, with those that are being dragged or resized at their current position and size. */
  nodes: BlockNode[];
  /** The wires, with a highlight on the one that a drop would splice into. */
  wires: WireEdge[];
  follow: (changes: NodeChange<BlockNode>[]) => void;
  onNodeDrag: (event: unknown, node: BlockNode, dragged: BlockNode[]) => void;
  onNodeDragStop: (event: unknown, node: BlockNode, dragged: BlockNode[]) => void;
  onDragOver: (event: DragEvent) => void;
  onDragLeave: () => void;
  onDrop: (event: DragEvent) => void;
}

const NO_FRAMES = new Map<string, Frame>();

function withChanges(
  frames: Map<string, Frame>,
  changes: NodeChange<BlockNode>[],
): Map<string, Frame> {
  const next = new Map(frames);
  for (const change of changes) {
    if (change.type === "position") {
      if (change.dragging === false) return NO_FRAMES;
      next.set(change.id, { ...next.get(change.id), position: change.position });
    } else if (change.type === "dimensions" && change.resizing !== undefined) {
      if (!change.resizing) return NO_FRAMES;
      next.set(change.id, {
        ...next.get(change.id),
        ...change.dimensions,
        measured: change.dimensions,
      });
    }
  }
  return next.size === 0 ? NO_FRAMES : next;
}

function edgeAimedAt(editor: Editor, [node, ...others]: BlockNode[]): Edge | undefined {
  if (!node || others.length > 0) return undefined;
  const { block } = node.data;
  const canvas = { ...editor.document.canvas, edges: wiresOpenTo(editor, block) };
  const edge = edgeUnder(canvas, node.position);
  // A wired block that lay on that wire already is only being moved a little.
  const isTidying =
    isWired(editor.document.canvas, block.key) && edge === edgeUnder(canvas, block.position);
  return isTidying ? undefined : edge;
}

function dropPosition({ flow }: Editor, { clientX, clientY }: DragEvent): Position {
  return cardAround(flow.screenToFlowPosition({ x: clientX, y: clientY }));
}

/**
 * Handles dragging of blocks, palette entries and flow files. The document changes only on drop.
 */
export function useDragging(editor: Editor, nodes: BlockNode[], wires: WireEdge[]): Dragging {
  const [frames, setFrames] = useState(NO_FRAMES);
  const [aim, setAim] = useState<Edge>();
  const { document } = editor;

  const onNodeDragStop = useCallback<Dragging["onNodeDragStop"]>(
    (_event, _node, dragged) => {
      const edge = edgeAimedAt(editor, dragged);
      const places = new Map(dragged.map(({ data, position }) => [data.block.key, position]));
      const [key = ""] = places.keys();
      document.edit((canvas) => {
        const moved = moveBlocks(canvas, places);
        return edge ? splice(moved, key, edge, document.declarations) : moved;
      });
      setAim(undefined);
    },
    [editor, document],
  );

  function onDragOver(event: DragEvent): void {
    const { types } = event.dataTransfer;
    const isBlock = types.includes(BLOCK_DRAG_TYPE);
    const isFlowFile = types.includes("Files") && editor.target.kind === "flow";
    if (editor.mayEdit && (isBlock || isFlowFile)) event.preventDefault();
    if (isBlock) setAim(edgeUnder(document.canvas, dropPosition(editor, event)));
  }

  function onDrop(event: DragEvent): void {
    const type = event.dataTransfer.getData(BLOCK_DRAG_TYPE);
    const [file] = event.dataTransfer.files;
    if (!type && !file) return;
    event.preventDefault();
    setAim(undefined);
    showOverlay(editor, null);
    if (file) return void importFile(editor, file).catch(toast);
    const position = dropPosition(editor, event);
    addBlock(editor, type, { position, edge: edgeUnder(document.canvas, position) });
  }

  return {
    nodes: useMemo(
      () => nodes.map((node) => (frames.has(node.id) ? { ...node, ...frames.get(node.id) } : node)),
      [nodes, frames],
    ),
    wires: useMemo(() => {
      if (!aim) return wires;
      const isAimedAt = ({ data }: WireEdge): boolean =>
        data !== undefined && edgeName(data.edge) === edgeName(aim);
      return wires.map((wire) =>
        isAimedAt(wire) ? { ...wire, className: "wire-aimed-at" } : wire,
      );
    }, [wires, aim]),
    follow: useCallback((changes) => setFrames((old) => withChanges(old, changes)), []),
    onNodeDrag: useCallback(
      (_event, _node, dragged) => setAim(edgeAimedAt(editor, dragged)),
      [editor],
    ),
    onNodeDragStop,
    onDragOver,
    onDragLeave: () => setAim(undefined),
    onDrop,
  };
}
