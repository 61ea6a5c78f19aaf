import type { ReactNode } from "react";

import type { StepView } from "../model/run";
import { Notice } from "../ui/states";

export function StepWarnings({ step }: { step: StepView }): ReactNode {
  return step.warnings?.map((warning, index) => (
    <Notice key={index} tone="warn">
      {warning}
    </Notice>
  ));
}
