import type { UseQueryResult } from "@tanstack/react-query";
import { Globe, type LucideIcon, Network, Puzzle, Workflow } from "lucide-react";

import type { ApiError } from "../api/client";
import { useTool } from "../api/queries";
import type { Kind, Target } from "../api/types";

export interface VersionState {
  headVersionNumber: number | null;
  prodVersionNumber: number | null;
  uncommitted: boolean;
  /** Whether production runs it. A custom block has no such switch. */
  active?: boolean;
}

/** A route, a workflow, a flow or a custom block. */
export interface Item extends VersionState {
  id: string;
  projectId: string;
  name: string;
  description?: string;
  devActive?: boolean;
  /** Of a route. */
  method?: string;
  path?: string;
  /** Of a custom block, whose name is its block type. */
  label?: string;
}

export const KIND_TITLES: Record<Kind, string> = {
  route: "Route",
  workflow: "Workflow",
  flow: "Flow",
  custom_block: "Custom block",
};

export const KIND_ICONS: Record<Kind, LucideIcon> = {
  route: Globe,
  workflow: Workflow,
  flow: Network,
  custom_block: Puzzle,
};

export function isKind(text: string | undefined): text is Kind {
  return text !== undefined && Object.hasOwn(KIND_TITLES, text);
}

export function nounOf(kind: Kind): string {
  return KIND_TITLES[kind].toLowerCase();
}

export function listPathOf(kind: Kind): string {
  return `/${kind.replace("_", "-")}s`;
}

/** Names an item to the tools that get, save and delete its kind. */
export function idArgumentOf({ kind, id }: Target): Record<string, string> {
  return { [kind === "custom_block" ? "customBlockId" : `${kind}Id`]: id };
}

export function useItem(target: Target): UseQueryResult<Item, ApiError> {
  return useTool<Item>(`get_${target.kind}`, idArgumentOf(target));
}
