import { useQuery, type UseQueryResult } from "@tanstack/react-query";

import { callTool } from "../../api/client";
import { useSession } from "../../api/session";

const PAGES_MAX = 20;

async function readAll<Row>(tool: string, args: object): Promise<Row[]> {
  const rows: Row[] = [];
  for (let page = 1; page <= PAGES_MAX; page++) {
    const read = await callTool<{ items: Row[]; hasNext: boolean }>(tool, { ...args, page });
    rows.push(...read.items);
    if (!read.hasNext) break;
  }
  return rows;
}

/** The rows of all the pages of a list. */
export function useAll<Row>(tool: string, args: object = {}): UseQueryResult<Row[], Error> {
  const projectId = useSession((session) => session.projectId);
  return useQuery({
    queryKey: [tool, projectId, args, "all pages"],
    queryFn: () => readAll<Row>(tool, args),
  });
}
