import { useQuery, type UseQueryResult } from "@tanstack/react-query";

import { type ApiError, callTool } from "./client";
import { useSession } from "./session";

const PAGES_MAX = 20;

/** What a list tool answers. */
export interface ListPage<Item> {
  items: Item[];
  hasNext: boolean;
}

/** Joins a list's pages, up to the one that has the wanted item. `hasNext` says if any are left. */
export async function readAll<Item>(
  tool: string,
  args: object,
  isWanted?: (item: Item) => boolean,
): Promise<ListPage<Item>> {
  const all: ListPage<Item> = { items: [], hasNext: true };
  for (let page = 1; all.hasNext && page <= PAGES_MAX; page++) {
    const read = await callTool<ListPage<Item>>(tool, { ...args, page });
    all.items.push(...read.items);
    all.hasNext = read.hasNext;
    if (isWanted && read.items.some(isWanted)) break;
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
