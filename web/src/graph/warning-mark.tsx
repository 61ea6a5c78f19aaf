import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";

import type { StepView } from "../model/run";

/** Shows that a step has warnings, where there is no room for their words. */
export function WarningMark({ step: { warnings = [] } }: { step: StepView }): ReactNode {
  if (warnings.length === 0) return null;
  return (
    <TriangleAlert role="img" aria-label="with warnings" color="var(--warn)">
      <title>{warnings.join("\n")}</title>
    </TriangleAlert>
  );
}
