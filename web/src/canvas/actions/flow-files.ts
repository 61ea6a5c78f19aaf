import { callTool } from "../../api/client";
import { isObject, type Json, type JsonObject, parseJson, toJsonText } from "../../api/json";
import { toast } from "../../ui/toast";
import { type Editor, show } from "../editor";
import { fitAll } from "./arranging";

/** The most that the admin port takes in one call. */
const FILE_MEGABYTES_MAX = 32;

export async function exportFlow({ saver, target }: Editor): Promise<void> {
  if (!(await saver.flush())) throw new Error("Your latest changes must be saved first.");
  const { name, graph } = await callTool<{ name: string; graph: Json }>("get_flow", {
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

async function readGraph(file: File): Promise<JsonObject> {
  if (file.size > FILE_MEGABYTES_MAX * 2 ** 20) {
    throw new Error(`${file.name} is larger than ${FILE_MEGABYTES_MAX} MB.`);
  }
  const graph = await file
    .text()
    .then(parseJson)
    .catch((error: Error) => {
      throw new Error(`${file.name} is not JSON: ${error.message}`);
    });
  if (!isObject(graph)) throw new Error(`${file.name} is not a flow file: it has no "nodes".`);
  return graph;
}

export async function replaceGraph(editor: Editor, graph: JsonObject): Promise<void> {
  await editor.saver.changeOnServer(() =>
    callTool("save_flow", { flowId: editor.target.id, graph }),
  );
  fitAll(editor);
}

/** Asks first, unless the canvas is empty. */
export async function importFile(editor: Editor, file: File): Promise<void> {
  const graph = await readGraph(file);
  if (editor.document.canvas.blocks.length === 0) return replaceGraph(editor, graph);
  show(editor, { kind: "import", fileName: file.name, graph });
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
