import { useQuery, type UseQueryResult } from "@tanstack/react-query";

import { type ApiError, toolCaller } from "./client";
import { useSession } from "./session";

/** What a list tool answers. */
export interface ListPage<Item> {
  items: Item[];
  hasNext: boolean;
}

/** Reads a list's pages until `isEnough` is true. `hasNext` says whether any are left. */
export async function readAll<Item>(
  tool: string,
  args: object,
  isEnough: (items: Item[]) => boolean = () => false,
): Promise<ListPage<Item>> {
  const callTool = toolCaller();
  const all: ListPage<Item> = { items: [], hasNext: true };
  for (let page = 1; all.hasNext && !isEnough(all.items); page++) {
    const read = await callTool<ListPage<Item>>(tool, { ...args, page });
    all.items.push(...read.items);
    all.hasNext = read.hasNext;
  }
  return all;
}

/** As `useTool`, for the items of all the pages of a list. */
export function useAll<Item>(
  tool: string,
  args: object = {},
  { enabled = true }: { enabled?: boolean } = {},
): UseQueryResult<Item[], ApiError> {
  const projectId = useSession((session) => session.projectId);
  return useQuery<Item[], ApiError>({
    queryKey: [tool, projectId, args, "all pages"],
    queryFn: async () => (await readAll<Item>(tool, args)).items,
    enabled,
  });
}
