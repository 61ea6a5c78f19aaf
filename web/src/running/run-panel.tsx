import type { ReactNode } from "react";

import type { Running } from "./use-running";

interface RunPanelProps {
  running: Running;
  selectedKey: string | null;
  onSelect: (key: string) => void;
}

export function RunPanel({ running }: RunPanelProps): ReactNode {
  return running.isBusy;
}
