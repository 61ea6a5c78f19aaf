import "./trace.css";

import { type KeyboardEvent, type ReactNode, useEffect, useRef } from "react";

import { hasEnded } from "../model/run";
import { Loading } from "../ui/states";
import { useNow } from "../ui/use-now";
import { type Step, STEPS_PER_PAGE } from "./execution";
import { useStepTitles } from "./step-title";
import { type PagesProps, TracePages } from "./trace-pages";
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

  // The step that was asked for by its number is selected once its page has been read.
  const wantedIndex = useRef<number>(undefined);
  function selectWanted(): void {
    const wanted = steps.find(({ index }) => index === wantedIndex.current);
    if (!wanted) return;
    wantedIndex.current = undefined;
    onSelect(wanted);
  }
  useEffect(selectWanted);

  function goTo(index: number): void {
    wantedIndex.current = index;
    onPage(Math.floor(index / STEPS_PER_PAGE));
    selectWanted();
  }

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
        <TracePages execution={execution} page={page} onPage={onPage} onGoTo={goTo} />
      )}
    </div>
  );
}
