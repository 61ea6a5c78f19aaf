import type { ReactNode } from "react";

import { useHasRole } from "../../api/me";
import type { RunRow } from "../../api/types";
import { DoubtView } from "./doubt-view";
import { SettleButtons } from "./settle";

export function RunDoubts({ run }: { run: RunRow }): ReactNode {
  const maySettle = useHasRole("creator");
  const { doubts = [] } = run;
  if (doubts.length === 0) return null;
  const isOne = doubts.length === 1;
  return (
    <section className="run-question stack" aria-label="Writes in doubt">
      <h2>
        {isOne ? "Did this write take place?" : `Did these ${doubts.length} writes take place?`}
      </h2>
      {maySettle && !isOne && <SettleButtons runs={[run]} isForAll />}
      {doubts.map((doubt, index) => (
        <DoubtView key={`${doubt.path} ${index}`} run={run} doubt={doubt}>
          {maySettle && (
            <SettleButtons
              runs={[{ ...run, doubts: doubts.filter(({ path }) => path === doubt.path) }]}
            />
          )}
        </DoubtView>
      ))}
      {!maySettle && <p className="muted">Only a creator or an admin can settle a write.</p>}
    </section>
  );
}
