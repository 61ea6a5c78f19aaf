import type { RunRow } from "../api/types";

/** Why a queued run has not started. Undefined for any other. */
export function queueReasonOf({ queuedFor, nodeLabel }: RunRow): string | undefined {
  return (
    queuedFor &&
    {
      concurrency:
        "It waits for another run to end, because of the limit on runs at once in Settings.",
      trigger: "It waits for its trigger's last run to end.",
      node: `It waits for a node with the label “${nodeLabel}”.`,
      worker: "It waits for a free worker.",
    }[queuedFor]
  );
}
