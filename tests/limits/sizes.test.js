// Input past a limit of size or count is refused with that limit, in bounded memory.

import assert from "node:assert/strict";
import { truncateSync } from "node:fs";
import { Readable } from "node:stream";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

import { assertMentions } from "../support/canvas-ops.js";
import { block, chainRunner, customBlockOf, returns } from "../support/chains.js";
import { postHead, times } from "../support/crowd.js";
import { causeOf } from "../support/databases.js";
import { code, gate, graphOf, line, node, putFile, startFlowServer } from "../support/flows.js";
import {
  createRoute,
  createWorkflow,
  editCanvas,
  publish,
  rawRequest,
  requestHead,
  script,
  startMock,
  temporaryFolder,
} from "../support/index.js";
import { writeFolder } from "../support/project-folder.js";
import { MB, watchProcesses } from "../support/resources.js";
import { loop } from "../support/runs.js";
import { statusIs, targetOf } from "../support/suites.js";

// Far below the largest inputs here, and above the largest limit.
const GROWTH_MB_MAX = 400;

// With time to spare, so that no other limit is met first on a slow machine.
const { easel, flows } = await startFlowServer({ toml: "[limits]\nscript_cpu_ms = 30000\n" });
const { failure, output } = chainRunner(easel);
const echo = await createRoute(easel, {
  method: "POST",
  acceptedContentTypes: ["application/json", "multipart/form-data"],
});
await publish(easel, echo);
await easel.call("save_migration", {
  integrationId: "main",
  name: "Notes",
  sql: "CREATE TABLE notes (id TEXT)",
});
// Starts development's worker.
await output([returns("1")]);

// A thousand members of gzip, which inflate to 1,000 MB.
const INFLATING = Buffer.concat(new Array(1000).fill(gzipSync(Buffer.alloc(MB, " "))));
// Reading it must not take time by the square of its members.
const WIDE = Object.fromEntries(times(200_000, (index) => [`k${index}`, index]));
const JSON_TYPE = { "content-type": "application/json" };

function* forever(chunk) {
  for (;;) yield chunk;
}

const mock = await startMock(({ path }, response) => {
  if (path === "/inflating") response.writeHead(200, { "content-encoding": "gzip" }).end(INFLATING);
  else if (path === "/endless") Readable.from(forever(Buffer.alloc(MB, "x"))).pipe(response);
});

const failureOf = async (...chain) => causeOf(await failure(chain));
const flowFailure = async (...nodes) => (await flows.failed(line(...nodes), { clip: false })).error;
const rejection = (promise) =>
  promise.then(
    () => assert.fail("It was taken"),
    ({ message }) => message,
  );
const query = (js) => block("db_native", { connection: "main", js });
const withCrypto = (call) => script(`import crypto from "crypto"; return crypto.${call};`);
const note = (notes = "") => ({ op: "add_block", type: "sticky_note", data: { notes } });
const editOf = async (ops) => rejection(editCanvas(easel, await createWorkflow(easel), ops));

async function refusedWith(status, fetching) {
  const reply = await fetching;
  const text = await reply.text();
  assert.equal(reply.status, status, text.slice(0, 1000));
  return text;
}

function fileOf(megabytes, folder = temporaryFolder(), name = "large.txt") {
  const path = putFile(folder, name, "");
  truncateSync(path, megabytes * MB);
  return path;
}

async function complaintOf(...args) {
  const { code: status, stderr } = await easel.cli(args);
  assert.equal(status, 1, stderr);
  return stderr;
}

const refusalOfFlow = async (graph) => (await flows.refused(graph)).message;
const suiteWith = (fields) =>
  easel.refusal("save_test_suite", { ...targetOf(echo), name: "Large", ...fields });

// What is sent, what the refusal must say, and a function that gives the refusal.
const OVERSIZED = [
  [
    "a body that inflates to 1,000 MB",
    "8192KB",
    () => {
      const headers = { ...JSON_TYPE, "content-encoding": "gzip" };
      return refusedWith(413, easel.fetch(echo.path, { method: "POST", headers, body: INFLATING }));
    },
  ],
  [
    "a length of a million terabytes",
    "8192KB",
    async () => (await rawRequest(easel.routesUrl, postHead(echo.path, 10n ** 18n))).text,
  ],
  [
    "a path of 1 MB",
    "32KB",
    async () =>
      (
        await rawRequest(
          easel.routesUrl,
          requestHead(`GET /${"a".repeat(MB)} HTTP/1.1`, "Host: localhost"),
        )
      ).text,
  ],
  [
    "a multipart form of 100,000 parts",
    "form_fields_max",
    () => {
      const part = '--edge\r\nContent-Disposition: form-data; name="a"\r\n\r\n1\r\n';
      const headers = { "content-type": "multipart/form-data; boundary=edge" };
      const body = `${part.repeat(100_000)}--edge--\r\n`;
      return refusedWith(413, easel.fetch(echo.path, { method: "POST", headers, body }));
    },
  ],
  ["a tool's call with 200,000 unknown arguments", /k0\b/, () => easel.refusal("whoami", WIDE)],
  [
    "a sign-in with 200,000 members",
    "sign_in_body_bytes_max",
    async () => (await easel.fetchAdmin("/api/sign-in", { json: WIDE })).text(),
  ],
  [
    "a row of 200,000 columns",
    "columns",
    () =>
      failure([block("db_insert", { connection: "main", tableName: "notes", useParam: true })], {
        body: WIDE,
      }).then(causeOf),
  ],
  [
    "an MCP batch of 101",
    "mcp_batch_max",
    () => {
      const json = times(101, (id) => ({ jsonrpc: "2.0", id, method: "ping" }));
      return refusedWith(400, easel.fetchAdmin("/mcp", { json, token: easel.agentToken }));
    },
  ],

  ["an edit of 5,001 ops", "5000", () => editOf(times(5001, () => note()))],
  ["a block of over 1 MB", "block_data_bytes_max", () => editOf([note("x".repeat(MB + 1))])],
  [
    "a canvas of 17 MB",
    "canvas_bytes_max",
    () => editOf(times(18, () => note("x".repeat(MB - 100)))),
  ],
  ["a flow of 2,001 nodes", "2000", () => refusalOfFlow(graphOf(times(2001, () => node("wait"))))],
  [
    "a flow of over 10,000 edges",
    "edges_max",
    () => {
      const edges = times(
        101 * 100,
        (index) => `n${1 + (index % 101)} > n${102 + Math.floor(index / 101)}`,
      );
      return refusalOfFlow(
        graphOf(
          times(201, () => node("wait")),
          ...edges,
        ),
      );
    },
  ],
  [
    "a suite of 1,001 assertions",
    "1000",
    () => suiteWith({ assertions: times(1001, () => statusIs(200)) }),
  ],
  [
    "a suite of 5 MB",
    "suite_bytes_max",
    () => suiteWith({ httpMocks: times(10, () => ({ url: mock.url, body: "x".repeat(MB / 2) })) }),
  ],
  [
    "an import of 50,001 files",
    "project_files_max",
    () =>
      easel.refusal("import_project", {
        files: Object.fromEntries(times(50_001, (index) => [`routes/${index}.json`, ""])),
      }),
  ],
  [
    "an import with a file of 2,000 MB",
    /large.json has more than 25165824 bytes/,
    () => {
      const folder = writeFolder({ "easel.json": '{"format": 1}' });
      fileOf(2000, folder, "routes/large.json");
      return complaintOf("import", folder);
    },
  ],
  ["a flow file of 2,000 MB", "more than 16777216 bytes", () => complaintOf("run", fileOf(2000))],

  [
    "a reply that never ends",
    "fetch_bytes_max",
    () => failureOf(block("httprequest", { url: `${mock.url}/endless` })),
  ],
  [
    "a reply that inflates to 1,000 MB",
    "more than 67108864 bytes",
    () => failureOf(block("httprequest", { url: `${mock.url}/inflating` })),
  ],
  [
    "headers of 100 KB for the reply",
    "reply_header_bytes_max",
    () => failureOf(script(`setHeader("X-Long", "x".repeat(100_000));`)),
  ],
  [
    "a loop over an endless list",
    "list_items_max",
    () =>
      failureOf(
        returns("(function* () { for (;;) yield 0; })()"),
        block("foreachloop", { useParam: true }),
      ),
  ],
  [
    "1,001 async blocks",
    "run_async_blocks_max",
    async () => {
      const { type } = await customBlockOf(easel, [script("await new Promise(() => {});")]);
      return causeOf(
        await failure([loop(1001, [block(type, { invoke: "async" })])], { timeoutSeconds: 5 }),
      );
    },
  ],
  [
    "a billion rounds of PBKDF2",
    "pbkdf2_rounds_max",
    () => failureOf(withCrypto(`pbkdf2Sync("a", "b", 1e9, 32, "sha256")`)),
  ],
  [
    "a key of 1 GB",
    "derived_bytes_max",
    () => failureOf(withCrypto(`pbkdf2Sync("a", "b", 1, 2 ** 30, "sha256")`)),
  ],
  [
    "scrypt in 16 GB",
    "scrypt_bytes_max",
    () => failureOf(withCrypto(`scryptSync("a", "b", 32, { N: 2 ** 24 })`)),
  ],
  [
    "a query with no end of rows",
    "query_result_bytes_max",
    () =>
      failureOf(
        query(
          `return dbQuery("WITH RECURSIVE n(x) AS (SELECT 1 UNION ALL SELECT x FROM n) SELECT '${"x".repeat(10_000)}' FROM n");`,
        ),
      ),
  ],
  [
    "a bulk of 10,001 messages",
    "queue_bulk_max",
    () =>
      failureOf(
        returns("new Array(10_001).fill(1)"),
        block("queue_send", { connection: "events", destination: "many", useParam: true }),
      ),
  ],

  [
    "a file of 2,000 MB for readfile",
    "file_bytes_max",
    () => flowFailure(node("readfile", { path: fileOf(2000) })),
  ],
  [
    "a gate's message of 1 MB",
    "gate_message_bytes_max",
    () => flowFailure(code(`return "x".repeat(${MB});`), gate("{{n1}}")),
  ],
  [
    "a template that fills to 1,000 MB",
    "run_input_bytes_max",
    () => flowFailure(code(`return "x".repeat(${MB});`), gate("{{n1}}".repeat(1000))),
  ],
];

for (const [what, reason, refusal] of OVERSIZED) {
  test(`a limit refuses ${what}`, async () => {
    const assertUnharmed = watchProcesses(easel);
    const message = await refusal();
    assertMentions(message, reason);
    assert.ok(message.length < 20_000, `The refusal has ${message.length} characters`);
    assertUnharmed(GROWTH_MB_MAX);
  });
}

test("an object of 200,000 members passes through a route, a tool and a run", async () => {
  assert.deepEqual(await (await easel.fetch(echo.path, { json: WIDE })).json(), WIDE);
  assert.equal(
    await flows.output(code("return Object.keys(input).length;"), { input: WIDE }),
    200_000,
  );
});
