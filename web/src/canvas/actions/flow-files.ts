import { callTool } from "../../api/client";
import { type JsonObject, toJsonText } from "../../api/json";
import { isDeferred } from "../../api/results";
import { readFlowFile } from "../../model/flow-file";
import { spreadOut } from "../../model/spreading";
import { toast, toastWarnings } from "../../ui/toast";
import { type Editor, showOverlay } from "../editor";
import { fitAll } from "./arranging";

export async function exportFlow({ saver, target }: Editor): Promise<void> {
  await saver.flushOrThrow();
  const { name, graph } = await callTool("get_flow", {
    flowId: target.id,
  });
  const link = document.createElement("a");
  link.href = URL.createObjectURL(
    new Blob([`${toJsonText(graph, 2)}\n`], { type: "application/json" }),
  );
  link.download = `${name}.json`;
  link.click();
  URL.revokeObjectURL(link.href);
}

export async function replaceGraph(editor: Editor, graph: JsonObject): Promise<void> {
  await editor.saver.changeOnServer(async () => {
    const args = { flowId: editor.target.id, graph, validate: false };
    const answer = await callTool("save_flow", args);
    if (!isDeferred(answer)) toastWarnings(answer.warnings);
  });
  editor.document.edit((canvas) => ({ ...canvas, blocks: spreadOut(canvas.blocks) }));
  fitAll(editor);
}

/** Asks first, unless the canvas is empty. */
export async function importFile(editor: Editor, file: File): Promise<void> {
  const graph = await readFlowFile(file);
  if (editor.document.canvas.blocks.length === 0) return replaceGraph(editor, graph);
  showOverlay(editor, { kind: "import", fileName: file.name, graph });
}

export function askForFile(editor: Editor): void {
  const input = document.createElement("input");
  input.type = "file";
  input.accept = ".json,application/json";
  input.addEventListener("change", () => {
    const file = input.files?.[0];
    if (file) importFile(editor, file).catch(toast);
  });
  input.click();
}
