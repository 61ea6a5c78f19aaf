import type { CSSProperties, ReactNode } from "react";

import { toJsonText } from "../api/json";
import { WarningMark } from "../graph/warning-mark";
import { StepTime } from "../inspector/step-time";
import { hasEnded, shownStatusOf } from "../model/run";
import { lookOf } from "../ui/badge";
import { scopesOf, type Step } from "./execution";

const PREVIEW_LENGTH_MAX = 160;
const INDENTS_MAX = 6;

/** From the first step's start to the last one's end, in milliseconds. */
export interface TimeRange {
  start: number;
  length: number;
}

function previewOf({ status, error, output }: Step): string {
  if (error) return error.slice(0, PREVIEW_LENGTH_MAX);
  if (status !== "succeeded") return status.replaceAll("_", " ");
  if (output === undefined) return "";
  return (typeof output === "string" ? output : toJsonText(output)).slice(0, PREVIEW_LENGTH_MAX);
}

function barOf(step: Step, range: TimeRange): CSSProperties {
  const left = (Date.parse(step.startedAt) - range.start) / range.length;
  const width = hasEnded(step) ? step.durationMs / range.length : 1 - left;
  return { left: `${left * 100}%`, width: `${width * 100}%` };
}

interface TraceRowProps {
  step: Step;
  title: string;
  range: TimeRange;
  isSelected: boolean;
  isTabStop: boolean;
  onSelect: (step: Step) => void;
}

export function TraceRow(props: TraceRowProps): ReactNode {
  const { step, title, range, isSelected, isTabStop, onSelect } = props;
  const { tone, icon: Icon } = lookOf(shownStatusOf(step));
  const scopes = scopesOf(step);
  const round = scopes.at(-1)?.match(/\[.*\]$/)?.[0];
  const status = shownStatusOf(step).replaceAll("_", " ");
  return (
    <li>
      <button
        type="button"
        className={`trace-row trace-${tone}`}
        aria-current={isSelected}
        tabIndex={isTabStop ? 0 : -1}
        title={step.path}
        onClick={() => onSelect(step)}
      >
        <span
          className="trace-name"
          style={{ paddingLeft: Math.min(scopes.length, INDENTS_MAX) * 16 }}
        >
          <Icon
            role="img"
            aria-label={status}
            className={step.status === "running" ? "spinning" : undefined}
          />
          <span className="truncate">{title}</span>
          <code className="truncate muted">{step.key}</code>
          {round && <code className="trace-round muted">{round}</code>}
          <WarningMark step={step} />
        </span>
        <code className={step.error ? "trace-preview trace-error" : "trace-preview"}>
          {previewOf(step)}
        </code>
        <span className="trace-track">
          <span style={barOf(step, range)} />
        </span>
        <span className="trace-time">
          <StepTime step={step} />
        </span>
      </button>
    </li>
  );
}
