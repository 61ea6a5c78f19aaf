import type { ReactNode } from "react";

import type { Target } from "../../api/types";
import { useItem } from "../item";
import { StateBadge } from "./state-badge";

export function ReleaseState({ target }: { target: Target }): ReactNode {
  const item = useItem(target).data;
  return item && <StateBadge state={item} />;
}
