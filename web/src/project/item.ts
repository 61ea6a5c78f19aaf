import type { UseQueryResult } from "@tanstack/react-query";
import { Globe, Layers, type LucideIcon, Network, Puzzle, Workflow } from "lucide-react";

import type { ApiError } from "../api/client";
import { useTool } from "../api/queries";
import type { ItemKind, ItemRef, Kind } from "../api/types";
import { idArgumentOf } from "../model/naming";

export interface VersionState {
  headVersionNumber: number | null;
  prodVersionNumber: number | null;
  uncommitted: boolean;
  /** Whether production runs it. A custom block or a middleware has no such switch. */
  active?: boolean;
}

/** A route, a workflow, a flow, a custom block or a middleware. */
export interface Item extends VersionState {
  id: string;
  projectId: string;
  name: string;
  description?: string;
  devActive?: boolean;
  /** Only a route has a method and a path. */
  method?: string;
  path?: string;
  /** A custom block has a label, since its name is its block type. */
  label?: string;
  usage?: keyof typeof USAGES;
  /** The names of a middleware's blocks, which only the list gives. */
  blocks?: string[];
  routeCount?: number;
}

/** Where a custom block may be used. */
export const USAGES = {
  flow: "On a canvas",
  middleware: "In a middleware",
  test: "In a test suite",
};

export const KIND_TITLES: Record<ItemKind, string> = {
  route: "Route",
  workflow: "Workflow",
  flow: "Flow",
  custom_block: "Custom block",
  middleware: "Middleware",
};

export const KIND_ICONS: Record<ItemKind, LucideIcon> = {
  route: Globe,
  workflow: Workflow,
  flow: Network,
  custom_block: Puzzle,
  middleware: Layers,
};

export function isItemKind(text: string | undefined): text is ItemKind {
  return text !== undefined && Object.hasOwn(KIND_TITLES, text);
}

/** Whether it names a kind of canvas. */
export function isKind(text: string | undefined): text is Kind {
  return isItemKind(text) && text !== "middleware";
}

export function nounOf(kind: ItemKind): string {
  return KIND_TITLES[kind].toLowerCase();
}

export function listPathOf(kind: ItemKind): string {
  return `/${kind.replace("_", "-")}s`;
}

export function useItem(target: ItemRef): UseQueryResult<Item, ApiError> {
  return useTool<Item>(`get_${target.kind}`, idArgumentOf(target));
}
