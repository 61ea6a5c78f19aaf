import { ChevronFirst, ChevronLast, ChevronLeft, ChevronRight } from "lucide-react";
import type { FormEvent, ReactNode } from "react";

import { IconButton } from "../ui/button";
import { type Execution, STEPS_PER_PAGE } from "./execution";

export interface PagesProps {
  execution: Execution;
  /** From 0. */
  page: number;
  onPage: (page: number) => void;
}

/** `onGoTo` gets a step's index. */
export function TracePages(props: PagesProps & { onGoTo: (index: number) => void }): ReactNode {
  const { execution, page, onPage, onGoTo } = props;
  const { steps, stepCount } = execution;
  const first = page * STEPS_PER_PAGE + 1;
  const last = Math.min(first + STEPS_PER_PAGE - 1, stepCount);
  const lastPage = Math.ceil(stepCount / STEPS_PER_PAGE) - 1;

  function goTo(event: FormEvent<HTMLFormElement>): void {
    event.preventDefault();
    onGoTo(Number(new FormData(event.currentTarget).get("step")) - 1);
  }

  return (
    <div className="trace-pages">
      <span className="grow">
        Steps {first.toLocaleString()} to {last.toLocaleString()} of {stepCount.toLocaleString()}
        {steps.length < stepCount && `. The canvas counts ${steps.length.toLocaleString()} of them`}
      </span>
      <form onSubmit={goTo}>
        <input
          className="input"
          type="number"
          name="step"
          aria-label="Go to step"
          placeholder="Go to step"
          required
          min={1}
          max={stepCount}
        />
      </form>
      <IconButton
        label="First steps"
        icon={ChevronFirst}
        disabled={page === 0}
        onClick={() => onPage(0)}
      />
      <IconButton
        label="Earlier steps"
        isRepeatable
        icon={ChevronLeft}
        disabled={page === 0}
        onClick={() => onPage(page - 1)}
      />
      <IconButton
        label="Later steps"
        isRepeatable
        icon={ChevronRight}
        disabled={page === lastPage}
        onClick={() => onPage(page + 1)}
      />
      <IconButton
        label="Last steps"
        icon={ChevronLast}
        disabled={page === lastPage}
        onClick={() => onPage(lastPage)}
      />
    </div>
  );
}
