import { useQuery } from "@tanstack/react-query";
import { type ReactNode, useEffect, useRef } from "react";

import { callTool } from "../../api/client";
import type { Deployment } from "../../api/types";
import { DeploymentGates } from "../../approvals/deployment-gates";
import { lookOf } from "../../ui/badge";

/** No event tells that a deployment has failed its tests. */
const PENDING_POLL_MS = 1000;

const OUTCOMES: Record<string, string> = {
  live: "is promoted.",
  failed: "was not promoted. Production is as it was.",
  awaiting_approval: "waits for an admin's approval.",
  rejected: "was not promoted.",
};

function outcomeOf({ status, approvalId }: Deployment): string {
  if (status !== "pending") return OUTCOMES[status] ?? status;
  return approvalId
    ? "goes live once its migrations have run."
    : "is being tested. That goes on if you close this.";
}

function useProgress(started: Deployment): Deployment {
  const { deploymentId, status } = started;
  const { data } = useQuery({
    queryKey: ["get_deployment", deploymentId],
    queryFn: () => callTool("get_deployment", { deploymentId }),
    enabled: status === "pending" || status === "awaiting_approval",
    refetchInterval: ({ state }) => state.data?.status === "pending" && PENDING_POLL_MS,
  });
  return data ?? started;
}

/** How a promotion went, gate by gate. It follows one that waits for its tests or for approval. */
export function DeploymentResult({ started }: { started: Deployment }): ReactNode {
  const deployment = useProgress(started);
  const { deploymentId, status, versionNumber, gates, reason } = deployment;
  const { tone, icon: Icon } = lookOf(status);

  // The result takes the focus, since the button that started the promotion may be gone.
  const section = useRef<HTMLElement>(null);
  useEffect(() => section.current?.focus(), [deploymentId]);

  return (
    <section ref={section} className="deployment" aria-label="Result" tabIndex={-1}>
      <p className={`row tone-${tone}`} role="status">
        <Icon />
        {`v${versionNumber} ${outcomeOf(deployment)} ${reason ?? ""}`.trim()}
      </p>
      <DeploymentGates gates={gates} />
    </section>
  );
}
