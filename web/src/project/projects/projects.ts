import type { UseQueryResult } from "@tanstack/react-query";

import { type ApiError, EVERY_PROJECT } from "../../api/client";
import { useAll } from "../../api/pages";
import { useTool } from "../../api/queries";
import type { Project } from "../../api/types";

/** All that the token sees. */
export function useProjects(): UseQueryResult<Project[], ApiError> {
  return useAll("list_projects", EVERY_PROJECT);
}

export function useProject(): UseQueryResult<Project, ApiError> {
  return useTool("get_project");
}
