import type { UseQueryResult } from "@tanstack/react-query";

import type { ApiError } from "./client";
import { useHasRole } from "./me";
import { useTool } from "./queries";
import type { Named } from "./types";

export interface Variant {
  group: "database" | "kv" | "queue";
  variant: string;
}

export interface Integration extends Named, Variant {
  hasProdConfig: boolean;
  hasDevConfig: boolean;
  syncDev: boolean;
  /** Whether the cluster holds its data, on its own PostgreSQL or NATS. */
  isShared?: boolean;
}

/** The query is disabled for a viewer, who may not list integrations. */
export function useIntegrations(isNeeded = true): UseQueryResult<Integration[], ApiError> {
  return useTool("list_integrations", {}, { enabled: useHasRole("creator") && isNeeded });
}
