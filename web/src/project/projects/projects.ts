import type { UseQueryResult } from "@tanstack/react-query";

import { type ApiError, EVERY_PROJECT } from "../../api/client";
import { useTool } from "../../api/queries";
import { useSession } from "../../api/session";

export interface Project {
  id: string;
  name: string;
  description: string;
  subdomain?: string;
  hidden?: true;
}

/** The first page of those that the token sees. */
export function useProjects(): UseQueryResult<{ items: Project[] }, ApiError> {
  return useTool("list_projects", EVERY_PROJECT);
}

export function useProject(): UseQueryResult<Project, ApiError> {
  return useTool("get_project");
}

export function chooseProject(projectId: string): void {
  useSession.setState({ projectId });
}
