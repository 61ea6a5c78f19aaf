import assert from "node:assert/strict";
import { File } from "node:buffer";
import { test } from "node:test";

import { load } from "../../test/support.js";

const { readFlowFile } = await load("model/flow-file");

const GRAPH = { name: "café", nodes: [] };
const TEXT = JSON.stringify(GRAPH, null, 2);

const read = (content) => readFlowFile(new File([content], "digest.json"));

test("a flow file may have a BOM and CRLF", async () => {
  assert.deepEqual(await read(`\uFEFF${TEXT.replaceAll("\n", "\r\n")}`), GRAPH);
});

test("a flow file may have 16 MiB, and no more", async () => {
  const largest = Buffer.alloc(16 * 2 ** 20, " ");
  largest.write(TEXT);
  assert.deepEqual(await read(largest), GRAPH);
  await assert.rejects(read(`${largest} `), /digest\.json is larger than 16 MiB/);
});

test("a bad file is refused with its name and the cause", async () => {
  await assert.rejects(read("{ nodes"), /digest\.json is not JSON/);
  await assert.rejects(
    read(Buffer.from(TEXT, "latin1")),
    /digest\.json is not JSON in UTF-8: .*encoded/,
  );
  await assert.rejects(read('{"version": "1.0.0"}'), /digest\.json is not a flow file/);
});
