import "./diff.css";

import type { UseQueryResult } from "@tanstack/react-query";
import type { FitViewOptions } from "@xyflow/react";
import { type ReactNode, useMemo, useState } from "react";

import { useTool } from "../api/queries";
import type { CanvasView, Change, Target } from "../api/types";
import { SnapshotView } from "../graph/snapshot-view";
import { type Canvas, findBlock } from "../model/canvas";
import { idArgumentOf } from "../model/naming";
import { NO_STEPS } from "../model/run";
import { readCanvas } from "../model/view";
import { Loading, Notice } from "../ui/states";
import { BlockChanges } from "./change-list";
import { type Overlay, overlay, touchedKeys } from "./overlay";
import type { Side } from "./side";

const EMPTY_CANVAS: CanvasView = { blocks: [], edges: [] };

/** The view opens on the changed blocks, which may be far from the start of the canvas. */
function initialViewOf(scene: Overlay): FitViewOptions | undefined {
  const nodes = touchedKeys(scene).map((id) => ({ id }));
  return nodes.length > 0 ? { nodes, padding: "32px", maxZoom: 1 } : undefined;
}

/**
 * The view is fitted again when this key changes, since the diff and its canvases load separately.
 */
function placesOfChanges(scene: Overlay): string {
  return JSON.stringify(touchedKeys(scene).map((key) => findBlock(scene.canvas, key)?.position));
}

function useSide(target: Target, side: Side): UseQueryResult<CanvasView, Error> {
  const [tool, args] =
    side === "working"
      ? (["get_canvas", { target }] as const)
      : (["get_version", { ...target, versionId: side?.versionId }] as const);
  return useTool(tool, args, { enabled: side !== null });
}

export interface DiffCanvasProps {
  target: Target;
  from: Side;
  to: Side;
  changes: Change[];
  /** The blocks and branches that no test took. */
  untested?: string[];
}

export function DiffCanvas({ target, from, to, changes, untested }: DiffCanvasProps): ReactNode {
  const [selectedKey, select] = useState<string | null>(null);
  // The inbox shows every project's promotions, and each project has its own custom blocks.
  const item = useTool(`get_${target.kind}`, idArgumentOf(target));
  const schemas = useTool(
    "get_block_schemas",
    { projectId: item.data?.projectId },
    { enabled: item.data !== undefined },
  );
  const older = useSide(target, from);
  const newer = useSide(target, to);

  const { kind } = target;
  const declarations = schemas.data;
  const before = from ? older.data : EMPTY_CANVAS;
  const after = to ? newer.data : EMPTY_CANVAS;
  const scene = useMemo(() => {
    if (!before || !after || !declarations) return undefined;
    const read = (view: CanvasView): Canvas => readCanvas(kind, view, declarations);
    const drawn = overlay(read(before), read(after), changes, untested);
    return { ...drawn, declarations, opening: initialViewOf(drawn) };
  }, [kind, before, after, declarations, changes, untested]);

  if (!scene) {
    const error = item.error ?? schemas.error ?? older.error ?? newer.error;
    return error ? <Notice tone="bad">{error.message}</Notice> : <Loading />;
  }
  const selected = findBlock(scene.canvas, selectedKey ?? "");
  return (
    <>
      <div className="diff-canvas">
        <SnapshotView
          key={placesOfChanges(scene)}
          {...scene}
          steps={NO_STEPS}
          selectedKey={selectedKey}
          onSelect={select}
        />
      </div>
      {selected ? (
        <BlockChanges block={selected} changes={changes} />
      ) : (
        <p className="muted">Choose a block to read it and its changes.</p>
      )}
    </>
  );
}
