// Runs of workflows and flows, and recordings of requests to routes, in one form.

import type { Environment, Kind } from "../api/types";

interface RunTarget {
  kind: Kind;
  /** Null for a flow that was never saved. */
  id: string | null;
  name: string;
}

/** As list_runs gives it. */
export interface RunRow {
  id: string;
  status: string;
  target: RunTarget;
  env: Environment;
  startedBy: string;
  attempt: number;
  createdAt: string;
  startedAt: string | null;
  endedAt: string | null;
  wakeAt?: string;
  error?: string;
  retry_of?: string;
}

/** As list_recordings gives it. */
export interface RecordingRow {
  id: string;
  target: RunTarget;
  env: Environment;
  startedAt: string;
  durationMs: number;
  outcome: "success" | "failure";
  truncated: boolean;
  /** These three are null in a test of a workflow or a flow. */
  statusCode: number | null;
  method: string | null;
  path: string | null;
  /** The suite and the case, if a test made it. */
  testLabel?: string;
}

export interface Summary {
  id: string;
  target: RunTarget;
  env: Environment;
  status: string;
  at: string;
  /** Absent until it has ended. */
  durationMs?: number;
  error?: string;
  /** One of these two is there. */
  run?: RunRow;
  recording?: RecordingRow;
}

export function summariseRun(run: RunRow): Summary {
  const { id, target, env, status, error, createdAt, startedAt, endedAt } = run;
  const durationMs = endedAt ? Date.parse(endedAt) - Date.parse(startedAt ?? endedAt) : undefined;
  return { id, target, env, status, error, at: createdAt, durationMs, run };
}

export function summariseRecording(recording: RecordingRow): Summary {
  const { id, target, env, outcome, startedAt, durationMs } = recording;
  const status = outcome === "success" ? "succeeded" : "failed";
  return { id, target, env, status, at: startedAt, durationMs, recording };
}

export function hasEnded({ status }: { status: string }): boolean {
  return !["queued", "running", "waiting"].includes(status);
}

export const ENVIRONMENT_TITLES: Record<Environment, string> = {
  development: "Development",
  production: "Production",
};
