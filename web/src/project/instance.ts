import { useTool } from "../api/queries";
import type { Instance } from "../api/types";

export function useInstance(): Instance | undefined {
  return useTool("get_instance_info").data;
}
