import { CircleCheck, CircleDashed, CircleDot, CirclePause } from "lucide-react";
import type { ReactNode } from "react";

import { Badge } from "../../ui/badge";
import type { VersionState } from "../item";

/** Whether the draft is anything other than what production runs. */
export function isAheadOfProduction(state: VersionState): boolean {
  return state.uncommitted || state.headVersionNumber !== state.prodVersionNumber;
}

export function StateBadge({ state }: { state: VersionState }): ReactNode {
  const live = state.prodVersionNumber;
  if (!live) return <Badge icon={CircleDashed}>Draft</Badge>;
  const isChanged = isAheadOfProduction(state);
  const suffix = isChanged ? " · changed" : "";
  if (state.active === false) return <Badge icon={CirclePause}>{`v${live} off${suffix}`}</Badge>;
  return (
    <Badge tone={isChanged ? "info" : "good"} icon={isChanged ? CircleDot : CircleCheck}>
      {`v${live} live${suffix}`}
    </Badge>
  );
}
