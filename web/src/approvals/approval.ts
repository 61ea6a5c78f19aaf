import type { Environment, ItemKind } from "../api/types";
import type { Change } from "../diff/change";
import type { DeploymentGate } from "./deployment-gates";

/** A gate's question, or a change to production that an agent has asked for. */
export interface Approval {
  id: string;
  kind: "gate" | "change";
  message: string;
  status: "pending" | "approved" | "rejected" | "expired" | "lapsed";
  requestedBy: string;
  createdAt: string;
  deadline: string;
  runId?: string;
  /** What a gate's run runs, or with an `id` the item that a change concerns. */
  target?: { kind: ItemKind; id?: string; name: string };
  key?: string;
  env?: Environment;
  editable?: boolean;
  decidedBy?: string;
  via?: string;
  decidedAt?: string;
  comment?: string;
  /** What the approver put in place of an editable gate's message. */
  text?: string;
}

interface VersionMark {
  versionId: string;
  versionNumber: number;
}

export interface PendingMigration {
  integration: string;
  name: string;
  sql: string;
}

export interface SuiteChange {
  testSuiteId: string;
  name: string;
  targetName: string;
  change: "added" | "changed" | "deleted";
  by: string;
  diff: Change[];
}

/** The approval of a promotion or a rollback. Its message says the same as the rest, in words. */
export interface Promotion extends Approval {
  release: {
    action: "promote" | "rollback";
    summary: string;
    from: VersionMark | null;
    to: VersionMark;
  };
  diff: Change[];
  gates: DeploymentGate[];
  migrations: PendingMigration[];
  suites: SuiteChange[];
}

export function isPromotion(approval: Approval): approval is Promotion {
  return "release" in approval;
}

export function titleOf(approval: Approval): string {
  if (isPromotion(approval)) {
    const { action, to } = approval.release;
    return `${action === "rollback" ? "Roll back to" : "Promote"} v${to.versionNumber}`;
  }
  const { kind, target } = approval;
  return kind === "change" ? "Change to production" : (target?.name ?? "Gate");
}

const CHANNELS: Record<string, string> = {
  web: "in the editor",
  telegram: "on Telegram",
  terminal: "in a terminal",
  api: "through the API",
};

/** Who settled it and how, as in "Approved by ada on Telegram". */
export function verdictOf({ status, decidedBy, via = "" }: Approval): string {
  if (status === "expired") return "Expired: nobody answered in time";
  if (!decidedBy) return "Lapsed: it no longer needed an answer";
  const verb = status === "approved" ? "Approved" : "Rejected";
  return `${verb} by ${decidedBy} ${CHANNELS[via] ?? ""}`.trim();
}
