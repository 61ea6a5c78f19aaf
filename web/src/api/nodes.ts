import { useQuery, type UseQueryResult } from "@tanstack/react-query";

import { type ApiError, callTool } from "./client";
import type { Results } from "./results";

/** A node that joins or is lost raises no event, so a caller that must see that polls. */
export function useCluster(pollMs?: number): UseQueryResult<Results["list_nodes"], ApiError> {
  return useQuery({
    queryKey: ["list_nodes"],
    queryFn: () => callTool("list_nodes"),
    refetchInterval: ({ state }) => state.data?.isCluster === true && pollMs,
  });
}

export function useIsCluster(): boolean {
  return useCluster().data?.isCluster ?? false;
}
