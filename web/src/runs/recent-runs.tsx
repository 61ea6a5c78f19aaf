import type { ReactNode } from "react";

export function RecentRuns(): ReactNode {
  return null;
}
