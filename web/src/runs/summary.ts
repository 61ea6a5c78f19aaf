// Runs of workflows and flows, and recordings of requests to routes, in one form.

import type { Environment, RecordingRow, RunRow } from "../api/types";

export interface Summary {
  id: string;
  target: RunRow["target"];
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
