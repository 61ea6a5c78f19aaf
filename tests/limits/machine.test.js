// The bounds of what a node takes from a program or a folder, or sends to Telegram.

import assert from "node:assert/strict";
import { linkSync, renameSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { assertMentions } from "../support/canvas-ops.js";
import { node, putFile, startFlowServer, stepOf } from "../support/flows.js";
import { temporaryFolder } from "../support/index.js";
import { MB } from "../support/resources.js";
import { startTelegram } from "../support/telegram-mock.js";

const CHILD_OUTPUT_BYTES_MAX = 32 * MB;
const KB_FILES_MAX = 100_000;
const TELEGRAM_PARTS_MAX = 100;
const TELEGRAM_MESSAGE_CHARS_MAX = 4096;
// Fewer than a file system allows.
const LINKS_PER_FILE = 1000;

const notes = temporaryFolder();
const telegram = await startTelegram();
const { flows } = await startFlowServer({
  toml: `${telegram.toml}\n[kb]\nfolders = ["${notes}"]\n`,
});

const shell = (cmd) => node("shell", { cmd });

/** Hard links, which are quicker to make than files. */
function fillWithNotes(folder, count) {
  let original;
  for (let index = 0; index < count; index += 1) {
    const name = `${index}.md`;
    if (index % LINKS_PER_FILE === 0) original = putFile(folder, name, "");
    else linkSync(original, join(folder, name));
  }
}

for (const [stream, redirection] of [
  ["stdout", ""],
  ["stderr", ">&2"],
]) {
  test(`a program fails one byte past child_output_bytes_max on ${stream}`, async () => {
    const flood = shell(`head -c ${CHILD_OUTPUT_BYTES_MAX + 1} /dev/zero ${redirection}`);
    assertMentions((await flows.failed(flood)).error, "32 MB", "child_output_bytes_max");

    assert.equal(await flows.output(shell("printf done")), "done");
  });
}

test("no part is sent of a text that needs more than telegram_parts_max", async () => {
  const text = "x".repeat(TELEGRAM_PARTS_MAX * TELEGRAM_MESSAGE_CHARS_MAX + 1);
  const run = await flows.run(node("tg", { text }), { clip: false });
  assert.equal(run.output, "failed");
  assertMentions(stepOf(run, "n1").error, "100 messages", "telegram_parts_max");

  assert.equal(await flows.output(node("tg", { text: "Short" })), "sent");
  assert.deepEqual(
    telegram.messages.map((message) => message.text),
    ["Short"],
  );
});

test("kb fails past kb_files_max, and searches again once there are fewer", async () => {
  const search = node("kb", { query: "walrus" });
  putFile(notes, "walrus.md", "A walrus lives here.");
  fillWithNotes(join(notes, "archive"), KB_FILES_MAX);
  assertMentions((await flows.failed(search)).error, "100000 files", "kb_files_max");

  renameSync(join(notes, "archive"), join(notes, ".hidden"));
  assertMentions(await flows.output(search), "A walrus lives here.");
});
