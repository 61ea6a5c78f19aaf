import type { ReactNode } from "react";

import type { Declarations } from "../api/declarations";
import type { JsonObject } from "../api/json";
import type { Issue, Target } from "../api/types";
import type { Block, Canvas, Clash } from "../model/canvas";
import type { LastSteps } from "../model/run";

export type InspectorTab = "Parameters" | "Result" | "JSON";

interface InspectorProps {
  target: Target;
  canvas: Canvas;
  block: Block;
  declarations: Declarations;
  issues: Issue[];
  clashes: Clash[];
  steps: LastSteps;
  tab: InspectorTab;
  onTab: (tab: InspectorTab) => void;
  isReadOnly: boolean;
  onChange: (patch: JsonObject) => void;
  onResolveClash: (clash: Clash, keep: "mine" | "theirs") => void;
  onClose: () => void;
  extra?: ReactNode;
}

export function Inspector({ block }: InspectorProps): ReactNode {
  return <aside aria-label="Inspector">{block.key}</aside>;
}
