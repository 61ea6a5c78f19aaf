import type { UseQueryResult } from "@tanstack/react-query";

import { type ApiError, EVERY_PROJECT } from "../../api/client";
import type { ListPage } from "../../api/pages";
import { useTool } from "../../api/queries";
import { useSession } from "../../api/session";
import type { Project } from "../../api/types";

/** The first page of those that the token sees. */
export function useProjects(): UseQueryResult<ListPage<Project>, ApiError> {
  return useTool("list_projects", EVERY_PROJECT);
}

export function useProject(): UseQueryResult<Project, ApiError> {
  return useTool("get_project");
}

export function chooseProject(projectId: string): void {
  useSession.setState({ projectId });
}
