import { isObject, type JsonObject, parseJson } from "../api/json";

/** The server's `canvas_bytes_max`, which `easel run` also applies to a file. */
const FILE_MIB_MAX = 16;

/** Throws an error that names the file and what is wrong with it. The server checks the rest. */
export async function readFlowFile(file: File): Promise<JsonObject> {
  if (file.size > FILE_MIB_MAX * 2 ** 20) {
    throw new Error(`The file ${file.name} is larger than ${FILE_MIB_MAX} MiB (canvas_bytes_max).`);
  }
  const graph = await file
    .arrayBuffer()
    .then((bytes) => parseJson(new TextDecoder("utf-8", { fatal: true }).decode(bytes)))
    .catch((error: Error) => {
      throw new Error(`The file ${file.name} is not JSON in UTF-8: ${error.message}`);
    });
  if (!isObject(graph) || !("nodes" in graph || "drawflow" in graph))
    throw new Error(`The file ${file.name} is not a flow file: it has no "nodes".`);
  return graph;
}
