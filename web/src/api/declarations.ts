import type { UseQueryResult } from "@tanstack/react-query";

import type { ApiError } from "./client";
import { useTool } from "./queries";
import type { Declarations } from "./types";

/** Every block type of the project, custom blocks included. */
export function useDeclarations(): UseQueryResult<Declarations, ApiError> {
  return useTool("get_block_schemas");
}
