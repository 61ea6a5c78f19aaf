import {
  QueryClient,
  useMutation,
  type UseMutationResult,
  useQuery,
  type UseQueryResult,
} from "@tanstack/react-query";

import { type ApiError, callTool } from "./client";
import { onServerEvent, type ServerEvent } from "./events";
import { useSession } from "./session";

const REFRESH_INTERVAL_MS = 200;

export const queries = new QueryClient({
  defaultOptions: {
    queries: { retry: false, networkMode: "always" },
    mutations: { networkMode: "always" },
  },
});

/** Reads through a tool, and again whenever the server says that the answer may have changed. */
export function useTool<Result>(
  name: string,
  args: object = {},
  { enabled = true }: { enabled?: boolean } = {},
): UseQueryResult<Result, ApiError> {
  const projectId = useSession((session) => session.projectId);
  return useQuery<Result, ApiError>({
    queryKey: [name, projectId, args],
    queryFn: () => callTool<Result>(name, args),
    enabled,
  });
}

/** Changes something through a tool. `mutate` takes the arguments, and `error` is the refusal. */
export function useAction<Result>(name: string): UseMutationResult<Result, ApiError, object> {
  return useMutation<Result, ApiError, object>({
    mutationFn: (args) => callTool<Result>(name, args),
    onSuccess: () => void queries.invalidateQueries(),
  });
}

const RUN_READERS = /^(get_run|list_runs|get_system_logs)$/;
const ANY_READER = /./;

/** The tools whose answers each kind of event may change. */
const OUTDATED_BY: Partial<Record<ServerEvent["type"], RegExp>> = {
  connected: ANY_READER,
  change: ANY_READER,
  canvas: /^(list_revisions|get_system_logs|(get|list)_(route|workflow|flow|custom_block)s?)$/,
  run: RUN_READERS,
  step: /^get_run$/,
  recording: /^(list_recordings|get_system_logs)$/,
  approval: /^(list_approvals|get_deployment|get_run)$/,
};

const outdated = new Set<RegExp>();

function refreshOutdated(): void {
  const patterns = [...outdated];
  outdated.clear();
  void queries.invalidateQueries({
    predicate: ({ queryKey }) => patterns.some((tools) => tools.test(String(queryKey[0]))),
  });
}

// A busy server sends hundreds of events a second, so they are gathered first.
onServerEvent(({ type }) => {
  const tools = OUTDATED_BY[type];
  if (!tools) return;
  if (outdated.size === 0) setTimeout(refreshOutdated, REFRESH_INTERVAL_MS);
  outdated.add(tools);
});
