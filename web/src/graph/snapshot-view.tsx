import { type FitViewOptions, Panel, ReactFlowProvider, useReactFlow } from "@xyflow/react";
import { Maximize, ZoomIn, ZoomOut } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useEffect, useEffectEvent, useMemo } from "react";

import type { Declarations } from "../api/types";
import { type Canvas, findBlock } from "../model/canvas";
import type { LastSteps } from "../model/run";
import { IconButton } from "../ui/button";
import { FIT_OPTIONS, Graph } from "./graph";
import type { Marks } from "./marks";
import { useElements } from "./use-elements";
import { useReveal } from "./use-reveal";

interface SnapshotViewProps {
  canvas: Canvas;
  declarations: Declarations;
  steps: LastSteps;
  selectedKey: string | null;
  onSelect: (key: string | null) => void;
  /** Extra content for blocks, by key. */
  extras?: ReadonlyMap<string, ReactNode>;
  marks?: Marks;
  /** What is in view at first, in place of the start of the canvas. */
  initialView?: FitViewOptions;
}

function Snapshot({ selectedKey, onSelect, initialView, ...scene }: SnapshotViewProps): ReactNode {
  const flow = useReactFlow();
  const reveal = useReveal();
  const selection = useMemo(() => new Set(selectedKey ? [selectedKey] : []), [selectedKey]);
  const { nodes, wires } = useElements({ ...scene, selection });

  const revealSelected = useEffectEvent(() => {
    const block = findBlock(scene.canvas, selectedKey ?? "");
    if (block) reveal(block);
  });
  useEffect(() => revealSelected(), [selectedKey]);

  function selectByKey({ key, target }: KeyboardEvent): void {
    const id = target instanceof HTMLElement ? target.dataset.id : undefined;
    if (id && (key === "Enter" || key === " ")) onSelect(id);
    if (key === "Escape") onSelect(null);
  }

  return (
    <Graph
      nodes={nodes}
      edges={wires}
      {...(initialView && { fitViewOptions: initialView })}
      nodesDraggable={false}
      nodesConnectable={false}
      elementsSelectable={false}
      onNodeClick={(_, node) => node.type === "block" && onSelect(node.id)}
      onPaneClick={() => onSelect(null)}
      onKeyDown={selectByKey}
    >
      <Panel position="bottom-left" className="graph-tools">
        <IconButton
          isRepeatable
          label="Zoom out"
          icon={ZoomOut}
          onClick={() => void flow.zoomOut()}
        />
        <IconButton isRepeatable label="Zoom in" icon={ZoomIn} onClick={() => void flow.zoomIn()} />
        <IconButton
          label="Fit to view"
          icon={Maximize}
          onClick={() => void flow.fitView(FIT_OPTIONS)}
        />
      </Panel>
    </Graph>
  );
}

/** A read-only canvas with the path of a run lit. It fills its parent. */
export function SnapshotView(props: SnapshotViewProps): ReactNode {
  return (
    <ReactFlowProvider>
      <Snapshot {...props} />
    </ReactFlowProvider>
  );
}
