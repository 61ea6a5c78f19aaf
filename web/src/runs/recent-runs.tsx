import { Activity } from "lucide-react";
import type { ReactNode } from "react";

import { Empty, Loaded } from "../ui/states";
import { useHistory } from "./history";
import { RunTable } from "./run-table";

const RECENT_COUNT = 5;

export function NoRunsYet(): ReactNode {
  return (
    <Empty icon={Activity} title="Nothing has run yet">
      <p>Open a route, a workflow or a flow, and run it. Each run is kept here, step by step.</p>
    </Empty>
  );
}

export function RecentRuns(): ReactNode {
  return (
    <Loaded query={useHistory({}, 1, RECENT_COUNT)}>
      {({ items }) => (items.length > 0 ? <RunTable runs={items} /> : <NoRunsYet />)}
    </Loaded>
  );
}
