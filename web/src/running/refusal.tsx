import type { ReactNode } from "react";

import { Notice } from "../ui/states";
import type { Running } from "./use-running";

/** Says why Run did not run, and that what the panel still shows is older. */
export function Refusal({ running }: { running: Running }): ReactNode {
  const { refusal, staleness, reply, execution } = running;
  return (
    <>
      {refusal && <Notice tone="bad">{refusal.message}</Notice>}
      {staleness === "refused" && (reply ?? execution) && (
        <Notice tone="info">What you see here is from an earlier run.</Notice>
      )}
    </>
  );
}
