import type { ReactNode } from "react";

import { blockKeyOf, type Execution } from "../runs/execution";
import { Trace } from "../runs/trace";
import type { Running } from "./use-running";

export interface PanelProps {
  running: Running;
  selectedKey: string | null;
  onSelect: (key: string) => void;
}

/** The trace, tied to the block that is selected on the canvas. */
export function PanelTrace(props: PanelProps & { execution: Execution }): ReactNode {
  const { execution, running, selectedKey, onSelect } = props;
  const { steps } = execution;
  const { chosen } = running;
  const selected =
    chosen?.key === selectedKey
      ? chosen.step
      : steps.findLast(({ key, isInCall }) => key === selectedKey && !isInCall);
  return (
    <Trace
      execution={execution}
      page={running.page}
      onPage={running.setPage}
      selected={selected}
      onSelect={(step) => {
        running.choose(step);
        onSelect(blockKeyOf(step, steps));
      }}
    />
  );
}
