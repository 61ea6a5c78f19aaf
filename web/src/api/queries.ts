import {
  QueryClient,
  useMutation,
  type UseMutationResult,
  useQuery,
  type UseQueryResult,
} from "@tanstack/react-query";

import { type ApiError, callTool } from "./client";
import type { Answer, Tool } from "./results";
import { useSession } from "./session";

export const queryClient = new QueryClient({
  defaultOptions: {
    queries: { retry: false, networkMode: "always" },
    mutations: { networkMode: "always" },
  },
});

/** Reads through a tool, and again whenever the server says that the answer may have changed. */
export function useTool<Name extends Tool>(
  name: Name,
  args: object = {},
  { enabled = true }: { enabled?: boolean } = {},
): UseQueryResult<Answer<Name>, ApiError> {
  const projectId = useSession((session) => session.projectId);
  return useQuery({
    queryKey: [name, projectId, args],
    queryFn: () => callTool(name, args),
    enabled,
  });
}

/** Changes something through a tool. `mutate` takes the arguments, and `error` is the refusal. */
export function useAction<Name extends Tool>(
  name: Name,
): UseMutationResult<Answer<Name>, ApiError, object> {
  return useMutation({
    mutationFn: (args) => callTool(name, args),
    onSuccess: () => void queryClient.invalidateQueries(),
  });
}
