import { useQuery, type UseQueryResult } from "@tanstack/react-query";

import { type ApiError, callTool, EVERY_PROJECT } from "./client";
import type { Role } from "./types";

interface Me {
  name: string;
  role: Role;
  isSystemAdmin: boolean;
  acl: { projectId: string }[];
}

const RANKS: Role[] = ["viewer", "creator", "admin"];
const NOBODY: Me = { name: "", role: "viewer", isSystemAdmin: false, acl: [] };

/** It names no project, since its answer is what tells whether the token sees one. */
export function useWhoami(): UseQueryResult<Me, ApiError> {
  return useQuery<Me, ApiError>({
    queryKey: ["whoami"],
    queryFn: () => callTool<Me>("whoami", EVERY_PROJECT),
  });
}

/** The token that is signed in. The shell shows no screen before it knows. */
export function useMe(): Me {
  return useWhoami().data ?? NOBODY;
}

export function useSeesProject(projectId: string | null | undefined): boolean {
  return useMe().acl.some((entry) => entry.projectId === projectId);
}

export function ranksAtLeast(role: Role, least: Role): boolean {
  return RANKS.indexOf(role) >= RANKS.indexOf(least);
}

export function useHasRole(role: Role): boolean {
  return ranksAtLeast(useMe().role, role);
}
