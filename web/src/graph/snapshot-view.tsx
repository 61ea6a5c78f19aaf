import type { ReactNode } from "react";

import type { Declarations } from "../api/declarations";
import type { Canvas } from "../model/canvas";
import type { LastSteps } from "../model/run";

interface SnapshotViewProps {
  canvas: Canvas;
  declarations: Declarations;
  steps: LastSteps;
  selectedKey: string | null;
  onSelect: (key: string | null) => void;
  extras?: ReadonlyMap<string, ReactNode>;
}

export function SnapshotView({ canvas }: SnapshotViewProps): ReactNode {
  return <div>{canvas.blocks.length}</div>;
}
