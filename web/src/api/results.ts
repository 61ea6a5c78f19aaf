// What each tool gives the editor.

import { isObject } from "./json";
import type {
  CanvasView,
  Declarations,
  DeferrableTool,
  Deferred,
  LogEntry,
  Route,
  ToolResults,
  With,
} from "./types";

export type Tool = keyof ToolResults;

const AS_DATA = { format: "json" };

/** Every call of these tools asks for data in place of text, which `Results` relies on. */
export const FIXED_ARGUMENTS: Partial<Record<Tool, object>> = {
  get_block_schemas: AS_DATA,
  get_integration_schema: AS_DATA,
  get_canvas: { ...AS_DATA, layout: true },
  get_version: { ...AS_DATA, layout: true },
  get_run: AS_DATA,
  get_recording: AS_DATA,
  edit_canvas: AS_DATA,
  list_revisions: AS_DATA,
};

export type Results = With<
  ToolResults,
  {
    get_block_schemas: Declarations;
    get_canvas: With<ToolResults["get_canvas"], CanvasView>;
    get_version: With<ToolResults["get_version"], CanvasView>;
    get_run: With<ToolResults["get_run"], { snapshot?: CanvasView }>;
    get_recording: With<ToolResults["get_recording"], { snapshot?: CanvasView }>;
    get_route: Route;
    get_system_logs: LogEntry[];
  }
>;

/** A tool's result, or for a change to production the news that it waits for approval. */
export type Answer<Name extends Tool> =
  Results[Name] | (Name extends DeferrableTool ? Deferred : never);

export function isDeferred(answer: unknown): answer is Deferred {
  return isObject(answer) && answer.status === "awaiting_approval";
}
