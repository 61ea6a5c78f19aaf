import assert from "node:assert/strict";
import { test } from "node:test";

import { add, remove } from "../support/canvas-ops.js";
import {
  createCustomBlock,
  createRoute,
  createWorkflow,
  editCanvas,
  publish,
  startEasel,
} from "../support/index.js";
import { assertInvalid, assertRefusal } from "../support/refusals.js";

const easel = await startEasel();

const get = ({ id }) => easel.call("get_custom_block", { customBlockId: id });
const save = ({ id }, fields) => easel.call("save_custom_block", { customBlockId: id, ...fields });
const deleteBlock = ({ id }) => easel.call("delete_custom_block", { customBlockId: id });
const refusedDelete = ({ id }) => easel.refused("delete_custom_block", { customBlockId: id });

const param = (name, type = "text_input", more = {}) => ({ type, name, label: name, ...more });

test("a custom block is stored under its block type, with all that it was given", async () => {
  const fields = {
    label: "Send mail ✉",
    description: "Sends one mail",
    docs: "# Send mail\n\nGive `to`.",
    inputParams: [
      param("to", "text_input", { description: "An address" }),
      param("urgent", "checkbox"),
      param("copies", "array_editor"),
      param("format", "dropdown", { options: [{ label: "Plain", value: "text" }] }),
      param("store", "integration_selector", { group: "kv", variant: "Redis", tags: ["a"] }),
      param("secret", "app_config_selector"),
    ],
  };
  const block = await createCustomBlock(easel, { name: "send_mail", ...fields });
  const row = {
    id: block.id,
    name: "user_defined.project.send_mail",
    label: fields.label,
    description: fields.description,
    usage: "flow",
  };
  const stored = await get(block);
  const state = { headVersionNumber: null, prodVersionNumber: null, uncommitted: true };
  assert.deepEqual(stored, { ...stored, ...row, ...fields, ...state, references: [] });
  const listed = (await easel.call("list_custom_blocks")).find(({ id }) => id === block.id);
  assert.deepEqual(listed, row);
});

test("a save changes only the fields sent, and replaces the parameters whole", async () => {
  const block = await createCustomBlock(easel, { docs: "Kept", inputParams: [param("a")] });
  const before = await get(block);
  await save(block, { inputParams: [param("b")] });
  assert.deepEqual(await get(block), { ...before, inputParams: [param("b")] });
});

test("the name and the usage are fixed, but may be sent again as they are", async () => {
  const block = await createCustomBlock(easel, { name: "fixed", usage: "test" });
  for (const [field, value] of Object.entries({ name: "other", usage: "flow" })) {
    const args = { customBlockId: block.id, [field]: value };
    const refusal = await easel.refused("save_custom_block", args);
    assertInvalid(refusal, field, "cannot be changed");
  }
  for (const name of ["fixed", block.type]) {
    assert.deepEqual(await save(block, { name, usage: "test" }), { id: block.id });
  }
});

test("a name of 29 characters is accepted, once", async () => {
  const name = "a_1".repeat(9) + "zz";
  await createCustomBlock(easel, { name });
  const refusal = await easel.refused("save_custom_block", { name, label: "Again" });
  assertRefusal(refusal, { code: "already_exists", field: "name" }, name);
});

for (const [name, fields, field, ...parts] of [
  ["no name", { name: undefined }, "name", "required"],
  ["an empty name", { name: "" }, "name"],
  ["capitals in its name", { name: "SendMail" }, "name", "lower-case"],
  ["a dash in its name", { name: "send-mail" }, "name"],
  ["a name of 30 characters", { name: "a".repeat(30) }, "name", "29"],
  ["a long label", { label: "a".repeat(51) }, "label", "50"],
  ["long docs", { docs: "a".repeat(100_001) }, "docs", "100000"],
  ["an unknown usage", { usage: "route" }, "usage", "flow"],
  [
    "an unknown type of parameter",
    { inputParams: [param("a", "text")] },
    "inputParams[0].type",
    "text_input",
  ],
  ["two parameters of one name", { inputParams: [param("a"), param("a")] }, "inputParams", '"a"'],
  [
    "a parameter named as a call's own field",
    { inputParams: [param("invoke")] },
    "inputParams",
    '"invoke"',
  ],
  [
    "a dropdown with no options",
    { inputParams: [param("a", "dropdown")] },
    "inputParams",
    "options",
  ],
  [
    "parameters for a middleware",
    { usage: "middleware", inputParams: [param("a")] },
    "inputParams",
    "middleware",
  ],
]) {
  test(`a custom block with ${name} is refused`, async () => {
    const args = { name: "refused", label: "Refused", ...fields };
    assertInvalid(await easel.refused("save_custom_block", args), field, ...parts);
  });
}

test("a block that working copies use names them, and cannot be deleted", async () => {
  const block = await createCustomBlock(easel, { name: "popular" });
  const users = [];
  for (const create of [createRoute, createWorkflow, createCustomBlock]) {
    users.push(await create(easel, { blocks: [{ type: block.type }] }));
  }
  const { references } = await get(block);
  assert.equal(references.length, 3);
  for (const { kind, id } of users) {
    const { name, ...reference } = references.find((entry) => entry.id === id);
    assert.deepEqual(reference, { kind, id, inProduction: false, inWorkingCopy: true });
    assertRefusal(await refusedDelete(block), "in_use", name);
    await editCanvas(easel, { kind, id }, [remove("custom_popular_1")]);
  }
  assert.deepEqual(await deleteBlock(block), { deleted: block.id });
  const refusal = await easel.refused("get_custom_block", { customBlockId: block.id });
  assertRefusal(refusal, "not_found");
});

test("a block that only a promoted version uses cannot be deleted until that is replaced", async () => {
  const block = await createCustomBlock(easel, { name: "live_only" });
  const route = await createRoute(easel, { name: "Checkout", blocks: [{ type: block.type }] });
  await publish(easel, block);
  await publish(easel, route);
  await editCanvas(easel, route, [remove("custom_live_only_1")]);

  assert.deepEqual((await get(block)).references, [
    { kind: "route", id: route.id, name: "Checkout", inProduction: true, inWorkingCopy: false },
  ]);
  assertRefusal(await refusedDelete(block), "in_use", "Checkout", "production");
  await publish(easel, route);
  assert.deepEqual(await deleteBlock(block), { deleted: block.id });
});

test("a block that only calls itself can be deleted", async () => {
  const block = await createCustomBlock(easel);
  await editCanvas(easel, block, [add("again", block.type, {}, "entrypoint_1")]);
  assert.deepEqual(await deleteBlock(block), { deleted: block.id });
});

test("a block with no label goes by its name", async () => {
  const { type } = await createCustomBlock(easel, { name: "unlabelled", label: "" });
  const declared = await easel.call("get_block_schemas", { blockTypes: [type], format: "json" });
  assert.match(JSON.stringify(declared), /"name":"unlabelled"/);
});
