import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";

import { assertMentions } from "../support/canvas-ops.js";
import { startEasel } from "../support/index.js";
import { connectAgent } from "../support/mcp-clients.js";

const DOCS = new URL("../../docs/", import.meta.url);

const easel = await startEasel();
const read = (page, heading) => easel.call("read_doc", { page, heading });
const search = (...queries) => easel.call("search_docs", { queries });
const hitsIn = (text) =>
  [...text.matchAll(/^\[page: (.+), heading: (.+)\]$/gm)].map(([, page, heading]) => [
    page,
    heading,
  ]);

test("every page of docs is in the binary, with each of its sections", async () => {
  for (const file of readdirSync(DOCS).filter((name) => name.endsWith(".md"))) {
    const prose = readFileSync(new URL(file, DOCS), "utf8").replace(/^```[^]*?^```/gm, "");
    const headings = [...prose.matchAll(/^##+ (.+)$/gm)].map(([, text]) =>
      text.replaceAll("`", ""),
    );
    const outline = (await read(file)).split("Sections:\n").at(-1);
    assert.deepEqual(
      [...outline.matchAll(/- (.+)/g)].map(([, text]) => text),
      headings,
      file,
    );
  }
});

test("a section comes whole, with those under it, by its heading or its link", async () => {
  const text = await read("routes", "Canvases");
  assertMentions(text, /^## Canvases\n/, "### Custom blocks");
  assert.ok(!text.includes("## Editing"));
  assert.equal(
    await read("docs/Routes.md", "#request-bodies"),
    await read("routes", "request bodies"),
  );
});

test("an unknown page or heading is answered with those that there are", async () => {
  assertMentions(
    await easel.refusal("read_doc", { page: "../README" }),
    "Not found",
    "agents",
    "recipes",
  );
  assertMentions(
    await easel.refusal("read_doc", { page: "routes", heading: "Nothing" }),
    '"Nothing"',
    "- CORS",
  );
});

test("a search finds the section that answers it, among at most four", async () => {
  for (const [query, page, heading] of [
    ["how do I allow CORS preflights?", "routes", "CORS"],
    ["rate limiting middleware", "routes", "Middleware"],
    ["who changed it: audit", "permissions", "Audit log"],
    ["validating requests", "recipes", "Validate a request"],
    ["db_exists", "blocks", "db_exists"],
  ]) {
    const hits = hitsIn(await search(query));
    assert.ok(hits.length <= 4);
    assert.ok(
      hits.some((hit) => hit[0] === page && hit[1] === heading),
      `${query}: ${hits.join("; ")}`,
    );
    for (const hit of hits) assertMentions(await read(...hit), /^#/);
  }
});

test("each query has its own results, and its text is never syntax", async () => {
  const text = await search('cors" OR (NEAR* -', "zzzyzzy", "***", "訂單");
  assert.equal(text.match(/^Results for /gm).length, 4);
  assert.equal(text.match(/^Nothing was found\. The pages are .*agents/gm).length, 3);
  for (const queries of [[], Array(6).fill("cors")]) {
    assertMentions(await easel.refusal("search_docs", { queries }), "queries");
  }
});

test("over MCP the manual is plain text", async (t) => {
  const agent = await connectAgent(t, easel, "2025-11-25", "HTTP");
  assertMentions(await agent.text("read_doc", { page: "agents" }), /^# /, "Sections:\n- ");
});
