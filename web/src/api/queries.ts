import {
  QueryClient,
  useMutation,
  type UseMutationResult,
  useQuery,
  type UseQueryResult,
} from "@tanstack/react-query";

import { type ApiError, callTool } from "./client";
import { useSession } from "./session";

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
