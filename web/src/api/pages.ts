import { useQuery, type UseQueryResult } from "@tanstack/react-query";

import { type ApiError, toolCaller } from "./client";
import type { Answer, Results, Tool } from "./results";
import { useSession } from "./session";

export interface ListPage<Row> {
  items: Row[];
  hasNext: boolean;
}

type List<Row> = Row[] | ListPage<Row>;

/** The tools that give a list, whole or in pages. */
export type ListTool = { [Name in Tool]: Results[Name] extends List<unknown> ? Name : never }[Tool];

export type RowOf<Name extends ListTool> = Name extends unknown
  ? Results[Name] extends List<infer Row>
    ? Row
    : never
  : never;

/** A list that comes whole is one page. */
export function pageOf<Name extends ListTool>(answer: Answer<Name>): ListPage<RowOf<Name>> {
  // The compiler does not work out `RowOf` for a name that is still generic.
  const list = answer as List<RowOf<Name>>;
  return Array.isArray(list) ? { items: list, hasNext: false } : list;
}

/** Reads a list's pages until `isEnough` is true. `hasNext` says whether any are left. */
export async function readAll<Name extends ListTool>(
  tool: Name,
  args: object,
  isEnough: (items: RowOf<Name>[]) => boolean = () => false,
): Promise<ListPage<RowOf<Name>>> {
  const callTool = toolCaller();
  const all: ListPage<RowOf<Name>> = { items: [], hasNext: true };
  for (let page = 1; all.hasNext && !isEnough(all.items); page++) {
    const read = pageOf<Name>(await callTool(tool, { ...args, ...(page > 1 && { page }) }));
    all.items.push(...read.items);
    all.hasNext = read.hasNext;
  }
  return all;
}

/** As `useTool`, for the items of all the pages of a list. */
export function useAll<Name extends ListTool>(
  tool: Name,
  args: object = {},
  { enabled = true }: { enabled?: boolean } = {},
): UseQueryResult<RowOf<Name>[], ApiError> {
  const projectId = useSession((session) => session.projectId);
  return useQuery({
    queryKey: [tool, projectId, args, "all pages"],
    queryFn: async () => (await readAll(tool, args)).items,
    enabled,
  });
}
