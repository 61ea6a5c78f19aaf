import { CircleDashed } from "lucide-react";
import type { ReactNode } from "react";

import type { LastStep } from "../model/run";
import { Button } from "../ui/button";
import { Empty } from "../ui/states";
import { StepDetails } from "./step-details";

interface ResultTabProps {
  step: LastStep | undefined;
  onEdit: () => void;
}

export function ResultTab({ step, onEdit }: ResultTabProps): ReactNode {
  if (!step) {
    return (
      <Empty icon={CircleDashed} title="No result yet">
        <p>When a run reaches this block, what it got and what it gave show here.</p>
        <Button onClick={onEdit}>Open its parameters</Button>
      </Empty>
    );
  }
  const count = step.count.toLocaleString();
  const which = step.ordinal ? `Step ${step.ordinal.toLocaleString()}` : "The last";
  return (
    <>
      {step.count > 1 && (
        <p className="muted">
          {step.isCountPartial
            ? `${which} of the ${count} steps that were read.`
            : `${which} of ${count} steps.`}
        </p>
      )}
      <StepDetails step={step} />
    </>
  );
}
