import "./run-panel.css";

import { ArrowUpRight, ChevronDown, ChevronsRight, ChevronUp } from "lucide-react";
import { type ReactNode, useLayoutEffect } from "react";
import { Link, useSearchParams } from "wouter";

import { useTool } from "../api/queries";
import { RunActions } from "../runs/run-actions";
import { Button, IconButton } from "../ui/button";
import { ResizeHandle } from "../ui/resize-handle";
import { Loaded } from "../ui/states";
import { Tabs } from "../ui/tabs";
import { InputForm } from "./input-form";
import { LatestOutcome } from "./latest-outcome";
import { OutcomePane } from "./outcome-pane";
import { PANEL_HEIGHTS, usePanelLayout } from "./panel-layout";
import type { PanelProps } from "./panel-trace";
import { RequestForm } from "./request-form";
import { ResponsePane } from "./response-pane";
import type { Running } from "./use-running";

function RunHead({ running }: { running: Running }): ReactNode {
  const { execution, newerId, follow, save } = running;
  return (
    <>
      <LatestOutcome running={running} />
      {newerId && (
        <Button look="quiet" icon={ChevronsRight} onClick={() => follow(newerId)}>
          Newer run
        </Button>
      )}
      <RunActions execution={execution} save={save} onRetried={follow} />
      {execution && (
        <Link href={`/runs/${execution.summary.id}`} className="button button-quiet">
          <ArrowUpRight />
          Details
        </Link>
      )}
    </>
  );
}

interface RunPanelProps extends PanelProps {
  /** What the Tests tab shows in the panel's head, and in its body. */
  tests: { head: ReactNode; panes: ReactNode };
}

/** Under the canvas: what to run it with, and what came of that. Show it only if `canRun`. */
export function RunPanel({ tests, ...props }: RunPanelProps): ReactNode {
  const { running } = props;
  const { target } = running;
  const { isOpen, showsTests, height } = usePanelLayout();
  const isRoute = target.kind === "route";
  const route = useTool("get_route", { routeId: target.id }, { enabled: isRoute });
  const runTab = isRoute ? "Request" : "Input and trace";

  const linkedSuite = useSearchParams()[0].get("suite");
  useLayoutEffect(() => {
    if (linkedSuite) usePanelLayout.setState({ isOpen: true, showsTests: true });
  }, [linkedSuite]);

  const panes = isRoute ? (
    <Loaded query={route}>
      {(data) => (
        <>
          <RequestForm route={data} running={running} />
          <ResponsePane {...props} route={data} />
        </>
      )}
    </Loaded>
  ) : (
    <>
      <InputForm running={running} />
      <OutcomePane {...props} />
    </>
  );

  return (
    <section className="run-panel" aria-label="Run panel">
      {isOpen && (
        <ResizeHandle
          label="Height of the panel"
          edge="top"
          size={height}
          sizes={PANEL_HEIGHTS}
          onResize={(size) => usePanelLayout.setState({ height: size })}
        />
      )}
      <header className="run-panel-head">
        <div className="run-panel-choice">
          <IconButton
            label="Show the panel"
            icon={isOpen ? ChevronDown : ChevronUp}
            aria-expanded={isOpen}
            onClick={() => usePanelLayout.setState({ isOpen: !isOpen })}
          />
          <Tabs
            label="Panel"
            tabs={[runTab, "Tests"]}
            chosen={showsTests ? "Tests" : runTab}
            onChoose={(tab) =>
              usePanelLayout.setState({ isOpen: true, showsTests: tab === "Tests" })
            }
          />
          {route.data && (
            <code className="muted truncate">
              {route.data.method} {route.data.path}
            </code>
          )}
        </div>
        <div className="run-panel-outcome">
          {showsTests ? tests.head : <RunHead running={running} />}
        </div>
      </header>
      {isOpen && (
        <div className="run-panel-body" style={{ height }}>
          {showsTests ? tests.panes : panes}
        </div>
      )}
    </section>
  );
}
