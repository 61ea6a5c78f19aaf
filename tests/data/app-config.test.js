import assert from "node:assert/strict";
import { test } from "node:test";

import { assertMentions } from "../support/canvas-ops.js";
import { chainRunner, returns } from "../support/chains.js";
import { createScriptRoute, publish, startEasel } from "../support/index.js";
import { addConfig, addSecret } from "../support/project-values.js";
import { assertInvalid, assertRefusal } from "../support/refusals.js";
import { drafted, served } from "../support/releases.js";

const easel = await startEasel();
const { output, failure } = chainRunner(easel);

const change = ({ id }, fields) => easel.call("save_app_config", { appConfigId: id, ...fields });
const refusedChange = ({ id }, fields) =>
  easel.refused("save_app_config", { appConfigId: id, ...fields });
const read = ({ id }, env) => easel.call("get_app_config", { appConfigId: id, env });
const bothAnswers = async (route) => [await drafted(easel, route), await served(easel, route)];

async function liveReader({ keyName }) {
  const route = await createScriptRoute(easel, `return getConfig("${keyName}");`);
  await publish(easel, route);
  return route;
}

test("a key is listed without its value, read back, changed and deleted", async () => {
  const fields = { keyName: "GREETING", devValue: "hi", description: "Opens each mail" };
  const key = await addConfig(easel, "Hello", fields);
  assert.ok(Number.isInteger(key.id));
  const listed = {
    ...key,
    dataType: "string",
    isEncrypted: false,
    hasProdValue: true,
    hasDevValue: true,
    syncDev: false,
  };
  const page = await easel.call("list_app_config", { search: "greet" });
  assert.deepEqual(page, { items: [listed], page: 1, hasNext: false });
  const development = await read(key);
  assert.deepEqual([development.devValue, development.value], ["hi", undefined]);

  await change(key, { devValue: "hey" });
  const { value, description } = await read(key, "production");
  assert.deepEqual([value, description], ["Hello", "Opens each mail"]);

  assert.deepEqual(await easel.call("delete_app_config", { appConfigId: key.id }), {
    deleted: key.id,
  });
  assertRefusal(await easel.refused("get_app_config", { appConfigId: key.id }), "not_found");
  assert.equal(
    await output([returns("typeof getConfig(input)")], { body: "GREETING" }),
    "undefined",
  );
  assert.notEqual((await addConfig(easel, "again", fields)).id, key.id);
});

const VALUES = [
  ["string", "Zoë 🎨\nline two", "Zoë 🎨\nline two"],
  ["string", "", ""],
  ["string", "007", "007"],
  ["string", "true", "true"],
  ["string", '{"a": 1}', '{"a": 1}'],
  ["string", "js: return 1", "js: return 1"],
  ["number", 0, 0],
  ["number", -2.5, -2.5],
  ["number", "42", 42],
  ["boolean", false, false],
  ["boolean", "false", false],
  ["boolean", "true", true],
];

for (const [dataType, given, expected] of VALUES) {
  test(`getConfig gives the ${dataType} saved as ${JSON.stringify(given)}`, async () => {
    for (const isEncrypted of [false, true]) {
      const { keyName } = await addConfig(easel, given, { dataType, isEncrypted });
      const same = returns("getConfig(input.keyName) === input.expected");
      const isSame = await output([same], { body: { keyName, expected } });
      assert.equal(isSame, true, `encrypted: ${isEncrypted}`);
    }
  });
}

test("values go in and out plain, whatever the encoding", async () => {
  for (const encodingType of ["plaintext", "base64", "hex"]) {
    const key = await addConfig(easel, "cafe é", { encodingType });
    assert.equal((await read(key, "production")).value, "cafe é");
    await change(key, { encodingType: "base64" });
    assert.deepEqual(await bothAnswers(await liveReader(key)), ["cafe é", "cafe é"]);
  }
});

test("each environment has its own value, and a change needs no promotion", async () => {
  const key = await addConfig(easel, "live", { devValue: "draft" });
  const route = await liveReader(key);
  assert.deepEqual(await bothAnswers(route), ["draft", "live"]);
  await change(key, { value: "live 2" });
  assert.deepEqual(await bothAnswers(route), ["draft", "live 2"]);
  await change(key, { syncDev: true });
  assert.deepEqual(await bothAnswers(route), ["live 2", "live 2"]);
  assert.equal((await read(key)).devValue, "live 2");
  await change(key, { syncDev: false });
  assert.deepEqual(await bothAnswers(route), ["draft", "live 2"]);
});

test("a key with no development value fails the run that asks for it", async () => {
  const key = await addConfig(easel, "live");
  await change(key, { devValue: null });
  const { message } = await failure([returns(`getConfig("${key.keyName}")`)]);
  assertMentions(message, `app config key ${key.keyName} has no development value`);
  assert.equal(await output([returns("'unaffected'")]), "unaffected");
});

test("production never reads a development value", async () => {
  const { keyName } = await addConfig(easel, undefined, { devValue: "draft" });
  const route = await createScriptRoute(easel, "return [getConfig(getQueryParam('key'))];");
  await publish(easel, route);
  assert.deepEqual(await served(easel, { path: `${route.path}?key=${keyName}` }), [null]);
});

test("an unknown key is undefined", async () => {
  for (const body of ["NO_SUCH_KEY", "constructor", "PATH", ""]) {
    assert.equal(await output([returns("typeof getConfig(input)")], { body }), "undefined");
  }
});

for (const [name, fields, field, ...parts] of [
  ["a short name", { keyName: "AB" }, "keyName"],
  ["a long name", { keyName: "A".repeat(101) }, "keyName"],
  ["a name with a dash", { keyName: "API-KEY" }, "keyName"],
  ["an unknown type", { dataType: "json" }, "dataType", "boolean"],
  ["a word as a number", { dataType: "number", value: "ten" }, "value", "number"],
  ["a blank as a number", { dataType: "number", value: "" }, "value", "number"],
  ["a word as a boolean", { dataType: "boolean", value: true, devValue: "maybe" }, "devValue"],
  ["an object as a value", { value: { a: 1 } }, "value"],
]) {
  test(`saving refuses ${name}`, async () => {
    const args = { keyName: "REFUSED", value: "x", ...fields };
    assertInvalid(await easel.refused("save_app_config", args), field, ...parts);
  });
}

test("a name is taken once, and neither it nor the type changes", async () => {
  const key = await addConfig(easel, "1");
  const again = { keyName: key.keyName, value: "2" };
  assertRefusal(
    await easel.refused("save_app_config", again),
    { code: "already_exists", field: "keyName" },
    key.keyName,
  );
  assertInvalid(await refusedChange(key, { keyName: "OTHER" }), "keyName");
  assertInvalid(await refusedChange(key, { dataType: "number" }), "dataType");
});

test("a secret reads as stars, and never turns plain again", async () => {
  const key = await addSecret(easel, "s3cret-".repeat(10));
  assert.match((await read(key)).devValue, /^\*{1,20}$/);
  assert.match((await read(key, "production")).value, /^\*{1,20}$/);
  assertInvalid(await refusedChange(key, { isEncrypted: false }), "isEncrypted");
});

test("saving back the stars that were read keeps the secret", async () => {
  const key = await addSecret(easel, "the real secret");
  const route = await liveReader(key);
  await change(key, { value: (await read(key, "production")).value, description: "Edited" });
  assert.equal(await served(easel, route), "the real secret");
});

test("the list is paged", async () => {
  for (let n = 0; n < 51; n += 1) await addConfig(easel, "x", { keyName: `PAGED_${n}` });
  const first = await easel.call("list_app_config", { search: "PAGED_" });
  const second = await easel.call("list_app_config", { search: "PAGED_", page: 2 });
  assert.deepEqual([first.items.length, first.hasNext], [50, true]);
  assert.deepEqual([second.items.length, second.hasNext], [1, false]);
});

test("another project sees none of the keys", async () => {
  const key = await addConfig(easel, "ours");
  const { id: projectId } = await easel.call("create_project", { name: "second" });
  assert.deepEqual((await easel.call("list_app_config", { projectId })).items, []);
  const type = await output([returns("typeof getConfig(input)")], { projectId, body: key.keyName });
  assert.equal(type, "undefined");
  assertRefusal(
    await easel.refused("get_app_config", { projectId, appConfigId: key.id }),
    "not_found",
  );
});
