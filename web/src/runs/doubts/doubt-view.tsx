import "./doubts.css";

import type { ReactNode } from "react";

import { useHasRole } from "../../api/me";
import type { Doubt, RunRow } from "../../api/types";
import { ValueView } from "../../code/value-view";
import { Time } from "../../ui/time";

interface DoubtViewProps {
  run: RunRow;
  doubt: Doubt;
  /** Says which run it is of, where several are shown. */
  namesRun?: boolean;
  children?: ReactNode;
}

/** A write whose outcome is unknown: its step, its time and its request. */
export function DoubtView({ run, doubt, namesRun, children }: DoubtViewProps): ReactNode {
  const isWithheld = !useHasRole("admin") && run.env === "production";
  return (
    <div className="doubt" role="group" aria-label={`Write of ${doubt.path}`}>
      <p>
        {namesRun && (
          <>
            <strong>{run.target.name}</strong> {run.id.slice(-8)} in {run.env} ·{" "}
          </>
        )}
        <code>{doubt.path}</code>
        <span className="muted">
          {" · "}
          <Time at={doubt.at} />
        </span>
      </p>
      {doubt.request ? (
        <ValueView label="Request" value={doubt.request} />
      ) : (
        <p className="muted">
          {isWithheld ? "Only an admin sees production's requests." : "Its request was not kept."}
        </p>
      )}
      {children}
    </div>
  );
}
