import type { UseQueryResult } from "@tanstack/react-query";

import type { ApiError } from "./client";
import { useHasRole } from "./me";
import { useTool } from "./queries";
import type { Integration } from "./types";

export type Variant = Pick<Integration, "group" | "variant">;

/** The query is disabled for a viewer, who may not list integrations. */
export function useIntegrations(isNeeded = true): UseQueryResult<Integration[], ApiError> {
  return useTool("list_integrations", {}, { enabled: useHasRole("creator") && isNeeded });
}
