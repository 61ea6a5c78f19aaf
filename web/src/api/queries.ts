import {
  type Query,
  QueryClient,
  useMutation,
  type UseMutationResult,
  useQuery,
  type UseQueryResult,
} from "@tanstack/react-query";

import { type ApiError, callTool } from "./client";
import { onServerEvent, type ServerEvent, useConnection } from "./events";
import { useSession } from "./session";

const REFRESH_INTERVAL_MS = 200;

export const queryClient = new QueryClient({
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
    onSuccess: () => void queryClient.invalidateQueries(),
  });
}

const RUN_READERS = /^(get_run|list_runs|run_history|get_system_logs|get_trigger|list_triggers)$/;
const DRAFT_READERS =
  /^(get_canvas|diff_versions|list_revisions|list_audit|get_system_logs|(get|list)_(route|workflow|flow|custom_block)s?)$/;
const ANY_READER = /./;

/** The tools whose answers each kind of event may change. */
const OUTDATED_BY: Partial<Record<ServerEvent["type"], RegExp>> = {
  connected: ANY_READER,
  change: ANY_READER,
  canvas: DRAFT_READERS,
  run: RUN_READERS,
  step: /^get_run$/,
  recording: /^(list_recordings|run_history|get_system_logs)$/,
  test: /^list_test_suites$/,
  approval: /^(list_approvals|list_audit|get_deployment|get_run)$/,
};

const outdated = new Set<RegExp>();
let isRefreshing = false;

// One round at a time: a round that cut the last one short would starve a slow read.
async function refreshOutdated(): Promise<void> {
  isRefreshing = true;
  while (outdated.size > 0) {
    await new Promise((resolve) => setTimeout(resolve, REFRESH_INTERVAL_MS));
    const patterns = [...outdated];
    outdated.clear();
    const predicate = ({ queryKey }: Query): boolean =>
      patterns.some((tools) => tools.test(String(queryKey[0])));
    // A read that is under way may be from before the event. It may finish, but does not count.
    await queryClient.refetchQueries(
      { predicate, fetchStatus: "fetching" },
      { cancelRefetch: false },
    );
    await queryClient.invalidateQueries({ predicate });
  }
  isRefreshing = false;
}

// A busy server sends hundreds of events a second, so they are gathered first.
onServerEvent(({ type }) => {
  const tools = OUTDATED_BY[type];
  if (!tools) return;
  outdated.add(tools);
  if (!isRefreshing) void refreshOutdated();
});

// A read from before the loss may never be answered, and every later round would wait for it.
useConnection.subscribe((now, before) => {
  if (before.isLost && !now.isLost) void queryClient.cancelQueries();
});
