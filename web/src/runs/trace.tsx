import "./trace.css";

import { ChevronLeft, ChevronRight } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useEffect, useRef } from "react";

import { IconButton } from "../ui/button";
import { Loading } from "../ui/states";
import { useNow } from "../ui/use-now";
import { type Execution, type Step, STEPS_PER_PAGE } from "./execution";
import { useStepTitles } from "./step-title";
import { hasEnded } from "./summary";
import { type TimeRange, TraceRow } from "./trace-row";

const BARS_TICK_MS = 1000;

function rangeOf(steps: Step[], now: number): TimeRange {
  const start = Math.min(...steps.map(({ startedAt }) => Date.parse(startedAt)));
  const ends = steps.map((step) => Date.parse(step.startedAt) + step.durationMs);
  const end = steps.every(hasEnded) ? Math.max(...ends) : Math.max(...ends, now);
  return { start, length: Math.max(end - start, 1) };
}

function moveByKeys(event: KeyboardEvent<HTMLElement>): void {
  const rows = [...event.currentTarget.querySelectorAll("button")];
  const at = rows.findIndex((row) => row === event.target);
  const to = { ArrowUp: at - 1, ArrowDown: at + 1, Home: 0, End: rows.length - 1 }[event.key];
  if (to === undefined) return;
  event.preventDefault();
  event.stopPropagation();
  rows[to]?.focus();
  rows[to]?.click();
}

interface PagesProps {
  execution: Execution;
  /** From 0. */
  page: number;
  onPage: (page: number) => void;
}

function Pages({ execution: { steps, stepCount }, page, onPage }: PagesProps): ReactNode {
  const first = page * STEPS_PER_PAGE + 1;
  const last = Math.min(first + STEPS_PER_PAGE - 1, stepCount);
  return (
    <div className="trace-pages">
      <span className="grow">
        Steps {first.toLocaleString()} to {last.toLocaleString()} of {stepCount.toLocaleString()}
        {steps.length < stepCount && `. The canvas counts ${steps.length.toLocaleString()} of them`}
      </span>
      <IconButton
        label="Earlier steps"
        icon={ChevronLeft}
        disabled={page === 0}
        onClick={() => onPage(page - 1)}
      />
      <IconButton
        label="Later steps"
        icon={ChevronRight}
        disabled={last === stepCount}
        onClick={() => onPage(page + 1)}
      />
    </div>
  );
}

interface TraceProps extends PagesProps {
  selected: Step | undefined;
  onSelect: (step: Step) => void;
}

/** The steps in the order in which they started, each with what it gave and the time it took. */
export function Trace({ execution, page, onPage, selected, onSelect }: TraceProps): ReactNode {
  const titleOf = useStepTitles(execution.canvas);
  const list = useRef<HTMLOListElement>(null);
  const steps = execution.steps.filter(({ index }) => Math.floor(index / STEPS_PER_PAGE) === page);
  const range = rangeOf(steps, useNow(steps.every(hasEnded) ? undefined : BARS_TICK_MS));
  const tabStop = steps.find(({ index }) => index === selected?.index) ?? steps[0];

  // While it runs and nothing is chosen, the newest step stays in sight.
  const followed = hasEnded(execution.summary) ? undefined : steps.length;
  useEffect(() => {
    const chosen = list.current?.querySelector("[aria-current=true]");
    const row = chosen ?? (followed ? list.current?.lastElementChild : undefined);
    row?.scrollIntoView({ block: "nearest" });
  }, [selected?.index, followed, page]);

  if (execution.stepCount === 0) {
    const words = hasEnded(execution.summary) ? "No block ran." : "No block has started yet.";
    return <p className="state">{words}</p>;
  }
  return (
    <div className="trace">
      {steps.length === 0 && <Loading />}
      <ol key={page} ref={list} aria-label="Steps" onKeyDown={moveByKeys}>
        {steps.map((step) => (
          <TraceRow
            key={step.index}
            step={step}
            title={titleOf(step)}
            range={range}
            isSelected={step.index === selected?.index}
            isTabStop={step === tabStop}
            onSelect={onSelect}
          />
        ))}
      </ol>
      {execution.stepCount > STEPS_PER_PAGE && (
        <Pages execution={execution} page={page} onPage={onPage} />
      )}
    </div>
  );
}
