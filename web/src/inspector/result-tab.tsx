import { CircleDashed } from "lucide-react";
import type { ReactNode } from "react";

import type { BlockDeclaration } from "../api/types";
import { ValueView } from "../code/value-view";
import { StepWarnings } from "../graph/step-warnings";
import type { LastStep } from "../model/run";
import { Badge, Status } from "../ui/badge";
import { Button } from "../ui/button";
import { Empty, Notice } from "../ui/states";
import { durationText } from "../ui/time";

const UNFINISHED = ["queued", "running", "waiting", "skipped"];

interface ResultTabProps {
  step: LastStep | undefined;
  declaration: BlockDeclaration | undefined;
  onEdit: () => void;
}

export function ResultTab({ step, declaration, onEdit }: ResultTabProps): ReactNode {
  if (!step) {
    return (
      <Empty icon={CircleDashed} title="No result yet">
        <p>When a run reaches this block, what it got and what it gave show here.</p>
        <Button onClick={onEdit}>Open its parameters</Button>
      </Empty>
    );
  }

  const { status, durationMs, count, handle, error, input, output, isTruncated } = step;
  const hasEnded = !UNFINISHED.includes(status);
  const hasBranches = (declaration?.handles.length ?? 0) > 1;
  return (
    <>
      <div className="row">
        <Status status={status} />
        {hasBranches && handle && <Badge>Left by {handle}</Badge>}
        {count > 1 && <Badge>Last of {count.toLocaleString()}</Badge>}
        {hasEnded && <span className="muted">{durationText(durationMs)}</span>}
      </div>
      {error && <Notice tone="bad">{error}</Notice>}
      <StepWarnings step={step} />
      {isTruncated && <Notice tone="info">These values were long, so only a part was kept.</Notice>}
      {(output !== undefined || (hasEnded && !error)) && (
        <div className="field">
          <h3>Output</h3>
          <ValueView label="Output" value={output} />
        </div>
      )}
      {input !== undefined && (
        <div className="field">
          <h3>Input</h3>
          <ValueView label="Input" value={input} />
        </div>
      )}
    </>
  );
}
