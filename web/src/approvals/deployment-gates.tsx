import "./deployment-gates.css";

import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";

import type { ItemKind } from "../api/types";
import { itemPathOf, titleOf } from "../model/naming";
import { Status } from "../ui/badge";

/** What made a gate fail. It has no id if it does not exist. */
interface GateRef {
  kind: ItemKind | "test_suite";
  id: string | null;
  name: string;
}

/** One check of a version on its way to production. */
export interface DeploymentGate {
  gate: string;
  status: string;
  message: string;
  items?: string[];
  refs?: GateRef[];
}

const TITLES: Record<string, string> = {
  compile: "Canvas",
  values: "Values",
  path: "Path",
  custom_blocks: "Custom blocks",
  tests: "Tests",
  coverage: "Coverage",
  migrations: "Migrations",
  unchanged: "Request",
};

/** The changed blocks, and branches as `key.handle`, that no test took. */
export function untestedParts(gates: DeploymentGate[]): string[] | undefined {
  return gates.find(({ gate }) => gate === "coverage")?.items;
}

function Findings({ gate, message, items = [] }: DeploymentGate): ReactNode {
  if (gate !== "coverage" || items.length === 0) {
    const unnamed = items.filter((item) => !message.includes(item));
    return unnamed.map((item) => <p key={item}>{item}</p>);
  }
  return (
    <ul className="untested-parts" aria-label="Untested">
      {items.map((part) => (
        <li key={part} className="row tone-warn">
          <TriangleAlert />
          <code>{part}</code>
        </li>
      ))}
    </ul>
  );
}

function Reference({ kind, id, name }: GateRef): ReactNode {
  if (!id) return null;
  const path =
    kind === "test_suite"
      ? `/tests?${new URLSearchParams({ search: name })}`
      : itemPathOf({ kind, id });
  return (
    <p>
      <Link href={path}>Open {titleOf({ name })}</Link>
    </p>
  );
}

function GateLine(props: DeploymentGate): ReactNode {
  const { gate, status, message, refs = [] } = props;
  return (
    <li>
      <span>
        <Status status={status} />
      </span>
      <strong>{TITLES[gate] ?? gate}</strong>
      <div className={status === "passed" ? "muted" : undefined}>
        {message}
        <Findings {...props} />
        {refs.map((ref) => (
          <Reference key={ref.id ?? ref.name} {...ref} />
        ))}
      </div>
    </li>
  );
}

export function DeploymentGates({ gates }: { gates: DeploymentGate[] }): ReactNode {
  return (
    <ul className="deployment-gates" aria-label="Gates">
      {gates.map((gate, index) => gate.status !== "skipped" && <GateLine key={index} {...gate} />)}
    </ul>
  );
}
