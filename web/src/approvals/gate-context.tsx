import "./approval.css";

import type { ReactNode } from "react";

import type { Approval } from "../api/types";

/** What a gate shows beside its message. It is never edited, and the run does not go on with it. */
export function GateContext({ approval: { context } }: { approval: Approval }): ReactNode {
  if (!context) return null;
  return (
    <div className="approval-context" role="group" aria-label="Context">
      <h3>Context</h3>
      <p tabIndex={0}>{context}</p>
    </div>
  );
}
