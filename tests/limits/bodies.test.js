// The bounds of a body on the admin port, and of a multipart form's boundary.

import assert from "node:assert/strict";
import { test } from "node:test";

import { assertMentions } from "../support/canvas-ops.js";
import { postHead } from "../support/crowd.js";
import { rawRequest, startEasel } from "../support/index.js";
import { liveScript } from "../support/live-routes.js";
import { MB } from "../support/resources.js";

const ADMIN_BODY_BYTES_MAX = 32 * MB;
const BOUNDARY_BYTES_MAX = 200;

const easel = await startEasel();

function announceCall(server, length) {
  const authorization = `Authorization: Bearer ${server.adminToken}`;
  return rawRequest(server.adminUrl, postHead("/api/tools/whoami", length, authorization));
}

function callWithBodyOf(server, length) {
  return server.fetchAdmin("/api/tools/whoami", {
    method: "POST",
    token: server.adminToken,
    headers: { "content-type": "application/json" },
    body: "{}".padEnd(length),
  });
}

test("a tool's call may have admin_body_bytes_max, and no byte more", async () => {
  const { status, text } = await announceCall(easel, ADMIN_BODY_BYTES_MAX + 1);
  assert.equal(status, 413, text);
  assertMentions(text, "32768KB");

  assert.equal((await callWithBodyOf(easel, ADMIN_BODY_BYTES_MAX)).status, 200);
});

test("a larger body_mb raises the bound of a tool's call", async (t) => {
  const roomy = await startEasel({ toml: "[limits]\nbody_mb = 33\n" });
  t.after(() => roomy.stop());

  const { status, text } = await announceCall(roomy, 33 * MB + 1);
  assert.equal(status, 413, text);
  assertMentions(text, "33792KB");

  assert.equal((await callWithBodyOf(roomy, ADMIN_BODY_BYTES_MAX + 1)).status, 200);
});

test("a form's boundary may have boundary_bytes_max, and no byte more", async () => {
  const route = await liveScript(easel, "return input;", {
    method: "POST",
    acceptedContentTypes: ["multipart/form-data"],
  });
  function postWithBoundaryOf(length) {
    const boundary = "b".repeat(length);
    const field = 'Content-Disposition: form-data; name="size"\r\n\r\nlarge';
    return easel.fetch(route.path, {
      method: "POST",
      headers: { "content-type": `multipart/form-data; boundary=${boundary}` },
      body: `--${boundary}\r\n${field}\r\n--${boundary}--\r\n`,
    });
  }

  const refused = await postWithBoundaryOf(BOUNDARY_BYTES_MAX + 1);
  assert.equal(refused.status, 400);
  assertMentions(await refused.text(), "boundary of 1 to 200");

  const taken = await postWithBoundaryOf(BOUNDARY_BYTES_MAX);
  assert.deepEqual(await taken.json(), { size: "large" });
});
