import "@xyflow/react/dist/base.css";
import "./graph.css";

import { Background, MiniMap, ReactFlow, type ReactFlowProps } from "@xyflow/react";
import { type ReactNode, useState } from "react";

import { isNote } from "../model/canvas";
import { GRID } from "../model/geometry";
import { BlockCard } from "./block-card";
import type { BlockNode, WireEdge } from "./elements";
import { StickyNote } from "./sticky-note";
import { Wire } from "./wire";

const NODE_TYPES = { block: BlockCard, note: StickyNote };
const EDGE_TYPES = { wire: Wire };
const MINIMAP_SIZE = { width: 144, height: 88 };
const NO_ATTRIBUTION = { hideAttribution: true };

/** With more blocks than this, only those in view are rendered, and Tab reaches only those. */
const BLOCKS_ALWAYS_DRAWN_MAX = 60;
/** A larger canvas opens on its start, since all of it at once could not be read. */
const INITIAL_VIEW_SIZE = { x: 2200, y: 1100 };

export const FIT_OPTIONS = { padding: "64px", maxZoom: 1 } as const;

function initiallyVisibleNodes(nodes: BlockNode[]): BlockNode[] {
  const start = nodes.find(({ data }) => !isNote(data.block))?.position;
  if (!start) return nodes;
  return nodes.filter(
    ({ position }) =>
      Math.abs(position.x - start.x) < INITIAL_VIEW_SIZE.x &&
      Math.abs(position.y - start.y) < INITIAL_VIEW_SIZE.y,
  );
}

function minimapClassOf({ type, selected }: BlockNode): string {
  if (selected) return "minimap-selected";
  return type === "note" ? "minimap-note" : "";
}

type GraphProps = ReactFlowProps<BlockNode, WireEdge> & { nodes: BlockNode[] };

/**
 * React Flow with the settings that all canvases share. The surrounding screen handles the
 * keyboard.
 */
export function Graph({ nodes, children, ...rest }: GraphProps): ReactNode {
  const [opening] = useState(() => ({ ...FIT_OPTIONS, nodes: initiallyVisibleNodes(nodes) }));
  // The minimap makes way for a waiting gate, since it could lie over the gate's buttons.
  const hasMinimap = nodes.length > 0 && nodes.every(({ data }) => data.extra === undefined);
  return (
    <ReactFlow
      className="graph"
      aria-label="Canvas"
      nodes={nodes}
      nodeTypes={NODE_TYPES}
      edgeTypes={EDGE_TYPES}
      fitView={opening.nodes.length > 0}
      fitViewOptions={opening}
      minZoom={0.05}
      maxZoom={2}
      panOnScroll
      zoomOnDoubleClick={false}
      onlyRenderVisibleElements={nodes.length > BLOCKS_ALWAYS_DRAWN_MAX}
      elevateNodesOnSelect={false}
      edgesFocusable={false}
      deleteKeyCode={null}
      panActivationKeyCode={null}
      disableKeyboardA11y
      proOptions={NO_ATTRIBUTION}
      {...rest}
    >
      <Background gap={GRID * 2} />
      {hasMinimap && (
        <MiniMap<BlockNode>
          ariaLabel="Minimap"
          style={MINIMAP_SIZE}
          nodeClassName={minimapClassOf}
          nodeBorderRadius={12}
          pannable
          zoomable
        />
      )}
      {children}
    </ReactFlow>
  );
}
