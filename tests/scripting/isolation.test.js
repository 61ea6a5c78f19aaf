import assert from "node:assert/strict";
import { after, test } from "node:test";

import {
  block,
  chainRunner,
  customBlockOf,
  respond,
  returns,
  routeOf,
  savedAs,
} from "../support/chains.js";
import { startHeldMock } from "../support/held-mock.js";
import { createScriptRoute, publish, script, startEasel } from "../support/index.js";

const easel = await startEasel();
after(() => easel.stop());
const { output } = chainRunner(easel);
const mock = await startHeldMock();

test("concurrent requests keep their own variables, outputs, params, request and reply", async () => {
  const waiter = await customBlockOf(easel, [
    script(`
    await fetch("${mock.url}/wait/" + params.id);
    const later = await new Promise((resolve) => setTimeout(() => resolve(mine)));
    setHeader("X-Id", getQueryParam("id"));
    list.push(mine);
    return [input, params.id, later, globalThis.mine, outputs.first, ...list];`),
  ]);
  const route = await routeOf(easel, [
    block("setvar", { key: "list", value: [] }),
    savedAs("first", returns("mine = getQueryParam('id')")),
    block(waiter.type, { id: "js: return mine" }),
    respond(),
  ]);
  await publish(easel, waiter);
  await publish(easel, route);

  const ids = Array.from({ length: 30 }, (_, i) => `id${i}`);
  const replies = ids.map((id) => easel.fetch(`${route.path}?id=${id}`));
  const held = await Promise.all(ids.map((id) => mock.arrival(`/wait/${id}`)));
  for (const { release } of held.reverse()) release();
  for (const [i, reply] of (await Promise.all(replies)).entries()) {
    assert.deepEqual([reply.headers.get("x-id"), ...(await reply.json())], Array(7).fill(ids[i]));
  }
});

// Each row is what one request does, and how the next would notice.
const LEAKS = [
  ["a variable", "left = 1", "left"],
  ["a property of globalThis", "globalThis.left = 1", "globalThis.left"],
  ["a property of this", "this.left = 1", "this.left"],
  [
    "a property of a plain function's this",
    "(function () { this.left = 1 })()",
    "(function () { return this.left })()",
  ],
  ["a replaced helper", "getHeader = 1", "getHeader === 1"],
  ["a replaced global", "JSON = 1", "JSON === 1"],
  ["a property of a helper", "logger.left = 1", "logger.left"],
  ["a property of trigger", "trigger.left = 1", "trigger.left"],
];

for (const [name, write, read] of LEAKS) {
  test(`${name} is gone in the next request`, async () => {
    const route = await createScriptRoute(
      easel,
      `const found = Boolean(${read}); ${write}; return { found }`,
    );
    for (let i = 0; i < 2; i++)
      assert.deepEqual(await (await easel.fetchDev(route.path)).json(), { found: false });
  });
}

test("an import belongs to its own canvas", async () => {
  const inner = await customBlockOf(easel, [
    script(`import inside from "dayjs";\nreturn typeof outside`),
  ]);
  const chain = [
    script(`import outside from "dayjs";`),
    block(inner.type),
    returns("[input, typeof inside]"),
  ];
  assert.deepEqual(await output(chain), ["undefined", "undefined"]);
});

test("work that outlives its request still sees that request's variables", async () => {
  const route = await createScriptRoute(
    easel,
    `
    mine = getQueryParam("id");
    fetch("${mock.url}/first/" + mine).then(() => fetch("${mock.url}/then/" + mine));
    return mine;`,
  );
  for (const id of ["a", "b"])
    assert.equal(await (await easel.fetchDev(`${route.path}?id=${id}`)).json(), id);
  for (const path of ["/first/a", "/then/a", "/first/b", "/then/b"])
    (await mock.arrival(path)).release();
});
