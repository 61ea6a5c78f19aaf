import type { ReactNode } from "react";

import { durationText } from "./time";
import { useNow } from "./use-now";

const TICK_MS = 250;

/** The time since `since`, counting. */
export function Elapsed({ since }: { since: string }): ReactNode {
  return durationText(useNow(TICK_MS) - Date.parse(since));
}
