import { useTool } from "../api/queries";

interface Instance {
  version: string;
  routesUrl: string;
  /** Only an admin is told this. */
  mcpCommand?: string;
}

export function useInstance(): Instance | undefined {
  return useTool<Instance>("get_instance_info").data;
}
