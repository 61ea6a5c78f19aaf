import { useTool } from "./queries";
import type { Role } from "./types";

interface Me {
  name: string;
  role: Role;
}

const RANKS: Role[] = ["viewer", "creator", "admin"];

/** The token that is signed in. The shell shows no screen before it knows. */
export function useMe(): Me {
  return useTool<Me>("whoami").data ?? { name: "", role: "viewer" };
}

export function ranksAtLeast(role: Role, least: Role): boolean {
  return RANKS.indexOf(role) >= RANKS.indexOf(least);
}

export function useHasRole(role: Role): boolean {
  return ranksAtLeast(useMe().role, role);
}
