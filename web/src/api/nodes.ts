import { useQuery, type UseQueryResult } from "@tanstack/react-query";

import { type ApiError, callTool } from "./client";
import type { Named } from "./types";

export interface ClusterNode extends Named {
  state: "ready" | "draining" | "lost";
  isLeader: boolean;
  /** Whether this node answered the call. */
  isSelf: boolean;
  labels: string[];
  routesUrl: string;
  adminUrl: string;
  version: string;
  startedAt: string;
  seenAt: string;
  runs: number;
}

interface Cluster {
  isCluster: boolean;
  nodes: ClusterNode[];
}

/** A node that joins or is lost raises no event, so a caller that must see that polls. */
export function useCluster(pollMs?: number): UseQueryResult<Cluster, ApiError> {
  return useQuery<Cluster, ApiError>({
    queryKey: ["list_nodes"],
    queryFn: () => callTool<Cluster>("list_nodes"),
    refetchInterval: ({ state }) => state.data?.isCluster === true && pollMs,
  });
}

export function useIsCluster(): boolean {
  return useCluster().data?.isCluster ?? false;
}
