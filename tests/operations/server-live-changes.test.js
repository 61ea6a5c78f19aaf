import assert from "node:assert/strict";
import { test } from "node:test";

import {
  connectRaw,
  createCustomBlock,
  createRoute,
  editCanvas,
  eventually,
  publish,
  requestHead,
  script,
  startEasel,
} from "../support/index.js";
import { liveScript, startHold } from "../support/live-routes.js";

const CALLERS = 6;
const LAST_VERSION = 8;

const easel = await startEasel({ workers: 2 });

function setScript(item, value) {
  return editCanvas(easel, item, [{ op: "update_block", id: "jsrunner_1", data: { value } }]);
}

/**
 * Moves a route that answers 1 through higher numbers with `change`, while callers that never
 * reconnect send `request` without pause. None may fail, or get a number that was already replaced.
 */
async function changeUnderLoad(url, request, change) {
  const latest = Array(CALLERS).fill(0);
  let inForce = 1;
  let isOver = false;

  async function keepCalling(_, caller) {
    const connection = await connectRaw(url);
    while (!isOver) {
      const oldestAllowed = inForce;
      connection.write(request);
      const { status, text } = await connection.readResponse();
      assert.equal(status, 200, text);
      latest[caller] = Number(text);
      assert.ok(
        latest[caller] >= oldestAllowed,
        `${text} came after ${oldestAllowed} was in force`,
      );
    }
    connection.destroy();
  }

  async function keepChanging() {
    for (let version = 2; version <= LAST_VERSION && !isOver; version += 1) {
      await change(version);
      inForce = version;
      await eventually(() => isOver || latest.every((seen) => seen === version));
    }
  }

  const tasks = [keepChanging(), ...latest.map(keepCalling)];
  await Promise.all(tasks.map((task) => task.finally(() => (isOver = true))));
  assert.deepEqual(latest, Array(CALLERS).fill(LAST_VERSION));
}

const get = (path, ...headers) =>
  requestHead(`GET ${path} HTTP/1.1`, "Host: localhost", ...headers);

test("promotions under load reach every worker and drop no request", async () => {
  const route = await liveScript(easel, "return 1;");
  await changeUnderLoad(easel.routesUrl, get(route.path), async (version) => {
    await setScript(route, `await new Promise((done) => setTimeout(done, 1)); return ${version};`);
    await publish(easel, route);
  });
});

test("promotions of a custom block under load drop no request of its users", async () => {
  const block = await createCustomBlock(easel, { blocks: [script("return 1;")] });
  await publish(easel, block);
  const route = await createRoute(easel, { blocks: [{ type: block.type }] });
  await publish(easel, route);
  await changeUnderLoad(easel.routesUrl, get(route.path), async (version) => {
    await setScript(block, `return ${version};`);
    await publish(easel, block);
  });
});

test("edits under load drop no request to the draft", async () => {
  const route = await liveScript(easel, "return 1;");
  const request = get(`/_/dev${route.path}`, `x-easel-dev-token: ${easel.agentToken}`);
  await changeUnderLoad(easel.adminUrl, request, (version) =>
    setScript(route, `return ${version};`),
  );
});

test("a request in flight ends on the versions that it began with", async () => {
  const hold = await startHold();
  const block = await createCustomBlock(easel, {
    blocks: [script('return [input, "old block"];')],
  });
  await publish(easel, block);
  const route = await createRoute(easel, {
    blocks: [script(`${hold.pause} return "old route";`), { type: block.type }],
  });
  await publish(easel, route);
  const inFlight = easel.fetch(route.path);
  await hold.reached();

  await setScript(block, 'return [input, "new block"];');
  await publish(easel, block);
  await setScript(route, 'return "new route";');
  await publish(easel, route);
  assert.deepEqual(await (await easel.fetch(route.path)).json(), ["new route", "new block"]);
  await easel.call("delete_route", { routeId: route.id });

  hold.release();
  assert.deepEqual(await (await inFlight).json(), ["old route", "old block"]);
});
