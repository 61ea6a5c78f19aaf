import { membersOf } from "../api/json";
import { useTool } from "../api/queries";
import type { Issue } from "../api/types";
import { type Block, findBlock, isSame } from "../model/canvas";
import type { Running } from "../running/use-running";

/** A line of a stack, as in `at check (jsrunner_1.value:3)`. */
const FRAME = /([\w-]+)\.(\S+):(\d+)\)?$/gm;

/**
 * The error that the block's script threw in the run on screen, as an issue at its line. Only the
 * log keeps the stack. There is none once the block has changed, since the line may have moved.
 */
export function useThrownError({ target, execution, steps }: Running, block?: Block): Issue[] {
  const ran = block && execution?.canvas && findBlock(execution.canvas, block.key);
  const hasFailed = ran !== undefined && steps.get(ran.key)?.status === "failed";
  const filter = { resourceId: target.id, type: "runtime", level: "error" };
  const entries = useTool("get_system_logs", filter, { enabled: hasFailed }).data;
  if (!hasFailed || !isSame(ran.data, block?.data)) return [];

  const entry = entries?.find(({ detail }) => membersOf(detail).runId === execution?.summary.id);
  const frames = String(membersOf(entry?.detail).stack ?? "").matchAll(FRAME);
  const [, , field, line] = [...frames].find(([, key]) => key === ran.key) ?? [];
  if (!entry || !field) return [];
  return [{ severity: "error", block: ran.key, field, line: Number(line), reason: entry.message }];
}
