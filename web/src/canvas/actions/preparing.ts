import { findBlock } from "../../model/canvas";
import { declarationOf } from "../../model/catalog";
import { textWithBlock } from "../../model/problems";
import { CHOOSE_FIRST } from "../../model/saver";
import { toast } from "../../ui/toast";
import type { Editor } from "../editor";
import { inspect, showConflict } from "./selecting";

/** Saves what is on the screen. If that cannot run, shows why and resolves to false. */
export async function prepareToRun(editor: Editor): Promise<boolean> {
  const issues = await editor.saver.flushAndCheck();
  if (!issues) {
    const hasConflict = showConflict(editor);
    toast(hasConflict ? CHOOSE_FIRST : "This could not be saved and checked, so it did not run.");
    return false;
  }
  const error = issues.find(({ severity }) => severity === "error");
  if (!error) return true;
  const { canvas, declarations } = editor.document;
  const block = findBlock(canvas, error.block);
  const text = block ? textWithBlock(error, declarationOf(declarations, block.type)) : error.reason;
  toast(`This cannot run yet. ${text}`);
  if (block) inspect(editor, block, "Parameters");
  return false;
}
