// Files as Windows tools and people save them, through everything that reads one.

import assert from "node:assert/strict";
import { test } from "node:test";

import { assertMentions } from "../support/canvas-ops.js";
import { gives, line, node, putFile, startFlowServer } from "../support/flows.js";
import { createScriptRoute, eventually, startEasel, temporaryFolder } from "../support/index.js";
import { liveScript } from "../support/live-routes.js";
import { exportFolder, writeFolder } from "../support/project-folder.js";

const NAME = "Zoë";
const BOM = "\uFEFF";

const notes = temporaryFolder();
const { easel, flows } = await startFlowServer({ toml: `[kb]\nfolders = ["${notes}"]\n` });
const echo = await liveScript(easel, "return input.name;", { method: "POST" });
const imported = await createScriptRoute(easel, "return 0;", { name: "Imported" });
const migration = {
  integrationId: "main",
  name: "Notes",
  sql: "CREATE TABLE notes (\n  id TEXT\n);",
};
await easel.call("save_migration", migration);
const { files } = await exportFolder(easel);

const pretty = (value) => `${JSON.stringify(value, null, 2)}\n`;
const fileOf = (content) => putFile(temporaryFolder(), "New Text Document (2).txt", content);
const search = (query) => flows.output(node("kb", { query }));

async function command(args, options) {
  const { code, stdout, stderr } = await easel.cli(args, options);
  if (code !== 0) throw new Error(stderr);
  return stdout;
}

// Each has a clean text, and a way to read it that gives NAME or throws Easel's refusal.
const READERS = {
  "a request's body": [
    pretty({ name: NAME }),
    async (body) => {
      const headers = { "content-type": "application/json" };
      const reply = await easel.fetch(echo.path, { method: "POST", headers, body });
      if (!reply.ok) throw new Error(await reply.text());
      return reply.json();
    },
  ],
  "the arguments of easel call": [
    pretty({ routeId: echo.id, body: { name: NAME } }),
    async (input) => JSON.parse(await command(["call", "call_route", "-"], { input })).body,
  ],
  "a flow file": [
    pretty(line(gives(NAME))),
    async (content) => (await command(["run", fileOf(content)])).trim(),
  ],
  "easel.toml": [
    `[actions.greet]\nlabel = "${NAME}"\ncommand = ["true"]\n`,
    async (toml) => {
      const own = await startEasel({ toml });
      const [{ label }] = await own.call("list_actions");
      await own.stop();
      return label;
    },
  ],
  "an imported script": [
    `// A greeting.\nreturn "${NAME}";\n`,
    async (content) => {
      await command([
        "import",
        writeFolder({ ...files, "routes/imported/jsrunner_1.value.js": content }),
      ]);
      return (await easel.call("call_route", { routeId: imported.id })).body;
    },
  ],
  "a file for readfile": [
    `${NAME}\n`,
    async (content) => (await flows.output(node("readfile", { path: fileOf(content) }))).trim(),
  ],
};

const withCrlf = (text) => text.replaceAll("\n", "\r\n");

const SAME_TEXT = {
  "a BOM, CRLF and no last line break": (text) => BOM + withCrlf(text.trimEnd()),
  "mixed line ends, and blank lines around it": (text) =>
    `\r\n \n${text.replace("\n", " \t\r\n")}\r\n\n`,
};

const OTHER_ENCODINGS = {
  "UTF-16, from PowerShell's >": (text) => Buffer.from(BOM + withCrlf(text), "utf16le"),
  "Windows-1252, from an old Notepad": (text) => Buffer.from(withCrlf(text), "latin1"),
};

for (const [what, [text, read]] of Object.entries(READERS)) {
  for (const [form, save] of Object.entries(SAME_TEXT)) {
    test(`${what} with ${form} is read`, async () => assert.equal(await read(save(text)), NAME));
  }
  for (const [encoding, save] of Object.entries(OTHER_ENCODINGS)) {
    if (what.includes("readfile") && encoding.startsWith("UTF-16")) {
      test(`${what} in ${encoding} is read by its mark`, async () =>
        assert.equal((await read(save(text))).trim(), NAME));
      continue;
    }
    test(`${what} in ${encoding} is refused, with a message that names UTF-8`, async () => {
      await assert.rejects(read(save(text)), { message: /(not valid|invalid|not text in) UTF-8/i });
    });
  }
}

test("readfile reads UTF-16 and Windows-1252 once its encodings name them", async () => {
  const encodings = ["utf-8", "windows-1252"];
  const [utf16, ansi] = Object.values(OTHER_ENCODINGS).map((save) => fileOf(save(`${NAME}\n`)));
  assert.equal(await flows.output(node("readfile", { path: ansi, encodings })), `${NAME}\r\n`);
  assert.equal(
    await flows.output(node("readfile", { path: utf16, encodings: ["utf-16"] })),
    `${NAME}\r\n`,
  );
});

test("an import passes over what file managers and editors leave in a folder", async () => {
  await command(["import", writeFolder(files)]);
  const litter = [
    "routes/.DS_Store",
    "routes/._imported.json",
    "routes/Thumbs.db",
    "routes/imported.json~",
    "routes/imported/.jsrunner_1.value.js.swp",
    "desktop.ini",
  ];
  const bytes = Buffer.from([0, 5, 0x16, 7, 0xff, 0xfe]);
  const folder = writeFolder({
    ...files,
    ...Object.fromEntries(litter.map((path) => [path, bytes])),
  });
  assert.match(await command(["import", folder]), /^0 changes/m);
});

test("a migration whose file an editor has tidied is still the same migration", async () => {
  const path = "migrations/main-0001-notes.sql";
  for (const text of [
    migration.sql,
    `${migration.sql}\n\n`,
    migration.sql.replaceAll("\n", " \r\n"),
  ]) {
    assert.match(await command(["import", writeFolder({ ...files, [path]: text })]), /^0 changes/m);
  }
});

test("kb finds notes whatever their names' letter case and their accents' form", async () => {
  putFile(notes, "My Notes/README.MD", "A walrus.");
  putFile(notes, "from-a-mac.md", "The résumé.".normalize("NFD"));
  assertMentions(await search("walrus"), "README.MD");
  assertMentions(await search("résumé"), "from-a-mac.md");
});

for (const [encoding, save] of Object.entries(OTHER_ENCODINGS)) {
  test(`a note in ${encoding} is read or named in the log, and hides no other`, async () => {
    const name = `${encoding.slice(0, 3)}.md`;
    putFile(notes, "clean.md", "A narwhal.");
    putFile(notes, name, save(`${NAME} saw a narwhal.\n`));
    const hits = await search("narwhal");
    assertMentions(hits, "clean.md", name);
    if (encoding.startsWith("UTF-16")) return assertMentions(hits, NAME);
    await eventually(() => assertMentions(easel.log, `${name}: it is not text in UTF-8`));
  });
}
