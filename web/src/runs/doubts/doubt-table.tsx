import "./doubts.css";

import { type ReactNode, useState } from "react";

import { counted } from "../../ui/counted";
import { RunTable } from "../run-table";
import type { Summary } from "../summary";
import { SettleButtons } from "./settle";

/** Runs in doubt, of which many can be selected and settled together. */
export function DoubtTable({ runs }: { runs: Summary[] }): ReactNode {
  const [ids, setIds] = useState<ReadonlySet<string>>(new Set());
  const selected = runs.flatMap(({ id, run }) => (ids.has(id) && run?.doubts ? [run] : []));
  return (
    <>
      <div className="card row doubt-bar" role="group" aria-label="Selected runs">
        <p className="grow" role="status">
          {selected.length > 0
            ? `${counted(selected.length, "run")} selected. Did the writes take place?`
            : "Check the other system, and select the runs whose writes had the same outcome."}
        </p>
        <SettleButtons runs={selected} onSettled={() => setIds(new Set())} />
      </div>
      <RunTable runs={runs} selection={{ ids, onChange: setIds }} />
    </>
  );
}
