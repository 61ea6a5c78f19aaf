import type { UseQueryResult } from "@tanstack/react-query";

import type { ApiError } from "../api/client";
import { useTool } from "../api/queries";
import type { Kind, Target } from "../api/types";

export interface Item {
  id: string;
  name: string;
}

export const KIND_TITLES: Record<Kind, string> = {
  route: "Route",
  workflow: "Workflow",
  flow: "Flow",
  custom_block: "Custom block",
};

export function listPathOf(kind: Kind): string {
  return `/${kind.replace("_", "-")}s`;
}

export function useItem({ kind, id }: Target): UseQueryResult<Item, ApiError> {
  return useTool<Item>(`get_${kind}`, { [kind === "custom_block" ? "customBlockId" : `${kind}Id`]: id });
}
