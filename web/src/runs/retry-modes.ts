import type { Environment, RunRow } from "../api/types";

export type RetryMode = NonNullable<RunRow["retry_mode"]>;

export const RETRY_MODES: RetryMode[] = ["resume", "current", "original"];

/** Says how a run was retried, after the fact. */
export function retriedText(mode: RetryMode, env: Environment): string {
  if (mode === "resume") return "resumed";
  if (mode === "original") return "started over as it was";
  return `started over with the ${env === "production" ? "promoted version" : "draft"}`;
}

interface Choice {
  title: string;
  about: string;
}

/** Production never runs the draft, so its choices promise the promoted version. */
export function choiceOf(mode: RetryMode, env: Environment): Choice {
  const isLive = env === "production";
  const latest = isLive ? "the promoted version" : "your latest changes";
  return {
    resume: {
      title: "Resume",
      about: `Keeps the steps that finished and goes on from there, with ${latest}. A write that succeeded is not made again.`,
    },
    current: {
      title: `Start over with the ${isLive ? "promoted" : "current"} version`,
      about: `Runs every step of ${isLive ? "what production has now, not the draft" : "the canvas as it is now"}. Each write is made again.`,
    },
    original: {
      title: "Start over as it was",
      about: "Runs every step of this run's own snapshot. Each write is made again.",
    },
  }[mode];
}
