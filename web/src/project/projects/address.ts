// Each address starts with its project, so that a reload or a link never opens another.

import { navigate } from "wouter/use-browser-location";

const PROJECT_PREFIX = /^\/projects\/([^/]+)/;

export function projectPath(projectId: string): string {
  return `/projects/${projectId}`;
}

/** Undefined for a short address such as `/routes`. */
export function projectIdIn(path: string): string | undefined {
  return PROJECT_PREFIX.exec(path)?.[1];
}

/** Opens another project at `screen`, which by default is the one that is open. */
export function chooseProject(projectId: string, screen?: string): void {
  const { pathname, search } = location;
  const rest = screen ?? pathname.replace(PROJECT_PREFIX, "") + search;
  navigate(projectPath(projectId) + rest, { replace: screen === undefined });
}
