import { type ReactNode, useEffect, useRef } from "react";
import { Link } from "wouter";

import { useTool } from "../../api/queries";
import type { Kind } from "../../api/types";
import { canvasPathOf } from "../../model/naming";
import { lookOf, Status } from "../../ui/badge";

interface Gate {
  gate: string;
  status: string;
  message: string;
  items?: string[];
  refs?: { kind: Kind; id: string | null; name: string }[];
}

export interface Deployment {
  deploymentId: string;
  status: string;
  versionNumber: number;
  gates: Gate[];
  reason?: string;
}

const GATE_TITLES: Record<string, string> = {
  compile: "Canvas",
  values: "Values",
  path: "Path",
  custom_blocks: "Custom blocks",
  migrations: "Migrations",
};

const OUTCOMES: Record<string, string> = {
  live: "is promoted.",
  failed: "was not promoted. Production is as it was.",
  awaiting_approval: "waits for an admin's approval.",
  pending: "goes live once its migrations have run.",
  rejected: "was not promoted.",
};

function GateLine({ gate, status, message, items = [], refs = [] }: Gate): ReactNode {
  return (
    <li>
      <span>
        <Status status={status} />
      </span>
      <strong>{GATE_TITLES[gate] ?? gate}</strong>
      <div className="muted">
        {message}
        {items.map((item) => !message.includes(item) && <p key={item}>{item}</p>)}
        {refs.map(
          ({ kind, id, name }) =>
            id && (
              <p key={id}>
                <Link href={canvasPathOf({ kind, id })}>Open {name}</Link>
              </p>
            ),
        )}
      </div>
    </li>
  );
}

/** How a promotion went, gate by gate. It follows one that waits for approval. */
export function DeploymentResult({ started }: { started: Deployment }): ReactNode {
  const { deploymentId } = started;
  const enabled = started.status === "awaiting_approval";
  const deployment = useTool<Deployment>("get_deployment", { deploymentId }, { enabled }).data;
  const { status, versionNumber, gates, reason } = deployment ?? started;
  const { tone, icon: Icon } = lookOf(status);

  // The button that started it may be gone by now.
  const section = useRef<HTMLElement>(null);
  useEffect(() => section.current?.focus(), [deploymentId]);

  return (
    <section ref={section} className="deployment" aria-label="Result" tabIndex={-1}>
      <p className={`row tone-${tone}`} role="status">
        <Icon />
        {`v${versionNumber} ${OUTCOMES[status] ?? status} ${reason ?? ""}`.trim()}
      </p>
      <ul aria-label="Gates">
        {gates.map((gate) => gate.status !== "skipped" && <GateLine key={gate.gate} {...gate} />)}
      </ul>
    </section>
  );
}
