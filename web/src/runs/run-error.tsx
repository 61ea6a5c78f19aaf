import type { ReactNode } from "react";

import { Notice } from "../ui/states";
import type { Execution } from "./execution";

export function RunError({ execution: { summary, steps } }: { execution: Execution }): ReactNode {
  if (!summary.error) return null;
  const doubted = steps.findLast(({ status }) => status === "in_doubt");
  if (!doubted) {
    return <Notice tone={summary.status === "failed" ? "bad" : "info"}>{summary.error}</Notice>;
  }
  return (
    <Notice tone="warn">
      <strong>A write is in doubt.</strong> Easel was interrupted while <code>{doubted.key}</code>{" "}
      was writing to another system, and cannot know whether the write took place. Check that system
      before you retry.
    </Notice>
  );
}
