import type { ReactNode } from "react";

export function RunScreen({ id }: { id: string }): ReactNode {
  return id;
}
