import { type ReactNode, useState } from "react";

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
  const [clickedIndex, setClickedIndex] = useState<number>();
  const clicked = steps.find(({ index }) => index === clickedIndex);
  const selected =
    clicked && blockKeyOf(clicked, steps) === selectedKey
      ? clicked
      : steps.findLast(({ key, isInCall }) => key === selectedKey && !isInCall);
  return (
    <Trace
      execution={execution}
      page={running.page}
      onPage={running.setPage}
      selected={selected}
      onSelect={(step) => {
        setClickedIndex(step.index);
        onSelect(blockKeyOf(step, steps));
      }}
    />
  );
}
