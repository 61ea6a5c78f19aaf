import "./run-panel.css";

import { ArrowUpRight, ChevronDown, ChevronUp } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";

import { useTool } from "../api/queries";
import { RunActions } from "../runs/run-actions";
import { Grip } from "../ui/grip";
import { Loaded } from "../ui/states";
import { InputForm } from "./input-form";
import { LatestOutcome } from "./latest-outcome";
import { OutcomePane } from "./outcome-pane";
import { PANEL_HEIGHTS, usePanelLayout } from "./panel-layout";
import type { PanelProps } from "./panel-trace";
import { RequestForm } from "./request-form";
import { ResponsePane } from "./response-pane";
import type { Route } from "./use-route-calls";

/** Under the canvas: what to run it with, and what came of that. Show it only if `canRun`. */
export function RunPanel(props: PanelProps): ReactNode {
  const { running } = props;
  const { target, execution } = running;
  const { isOpen, height } = usePanelLayout();
  const isRoute = target.kind === "route";
  const route = useTool<Route>("get_route", { routeId: target.id }, { enabled: isRoute });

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
        <Grip
          label="Height of the panel"
          edge="top"
          size={height}
          sizes={PANEL_HEIGHTS}
          onResize={(size) => usePanelLayout.setState({ height: size })}
        />
      )}
      <header className="run-panel-head">
        <button
          type="button"
          className="run-panel-toggle"
          aria-expanded={isOpen}
          onClick={() => usePanelLayout.setState({ isOpen: !isOpen })}
        >
          {isOpen ? <ChevronDown /> : <ChevronUp />}
          <span className="truncate">
            {isRoute ? "Request " : "Input and trace"}
            {route.data && (
              <code className="muted">
                {route.data.method} {route.data.path}
              </code>
            )}
          </span>
        </button>
        <div className="run-panel-outcome">
          <LatestOutcome running={running} />
          {execution && <RunActions key={execution.summary.id} execution={execution} />}
          {execution && (
            <Link href={`/runs/${execution.summary.id}`} className="button button-quiet">
              <ArrowUpRight />
              Details
            </Link>
          )}
        </div>
      </header>
      {isOpen && (
        <div className="run-panel-body" style={{ height }}>
          {panes}
        </div>
      )}
    </section>
  );
}
