import type { Environment, Target } from "../api/types";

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
  /** What a gate's run runs, or with an `id` the canvas that a change concerns. */
  target?: Pick<Target, "kind"> & { id?: string; name: string };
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

export function titleOf({ kind, target }: Approval): string {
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
