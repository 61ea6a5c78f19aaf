import { useQuery, type UseQueryResult } from "@tanstack/react-query";

import { type ApiError, callTool } from "../api/client";
import type { Approval } from "./approval";

const PAGES_MAX = 10;

/** What waits in a project that is not open must be seen too. */
export const EVERY_PROJECT = { projectId: undefined };

export interface ApprovalPage {
  items: Approval[];
  hasNext: boolean;
}

async function readPending(): Promise<ApprovalPage> {
  const all: ApprovalPage = { items: [], hasNext: true };
  for (let page = 1; all.hasNext && page <= PAGES_MAX; page++) {
    const read = await callTool<ApprovalPage>("list_approvals", { ...EVERY_PROJECT, page });
    all.items.push(...read.items);
    all.hasNext = read.hasNext;
  }
  return all;
}

/** Newest first. */
export function usePending(): UseQueryResult<ApprovalPage, ApiError> {
  return useQuery({ queryKey: ["list_approvals", "all that are pending"], queryFn: readPending });
}

export function usePendingCount(): number {
  return usePending().data?.items.length ?? 0;
}
