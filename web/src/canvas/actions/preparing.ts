import { findBlock } from "../../model/canvas";
import { toast } from "../../ui/toast";
import type { Editor } from "../editor";
import { issueText } from "../use-issues";
import { inspect } from "./selecting";

/** Saves what is on the screen. If that cannot run, shows why and resolves to false. */
export async function prepareToRun(editor: Editor): Promise<boolean> {
  const issues = await editor.saver.flushAndCheck();
  if (!issues) {
    toast("This could not be saved and checked, so it did not run.");
    return false;
  }
  const error = issues.find(({ severity }) => severity === "error");
  if (!error) return true;
  const block = findBlock(editor.document.canvas, error.block);
  const reason = issueText(editor, error);
  const place = block && !reason.startsWith(block.key) ? `${block.key}: ` : "";
  toast(`This cannot run yet. ${place}${reason}`);
  if (block) inspect(editor, block, "Parameters");
  return false;
}
