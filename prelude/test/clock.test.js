// Tests that a durable run's code learns of time and chance only from the host.
import assert from "node:assert/strict";
import crypto from "node:crypto";
import { test } from "node:test";
import { bundles } from "./support/bundles.js";
import { Engine } from "./support/engine.js";
import { onJsc } from "./support/heap.js";

const TIME = Date.UTC(2001, 1, 3, 4, 5, 6, 7);

/** An engine whose host has a stopped clock and known bytes, and lists what it was asked. */
function makeEngine({ isRecording = true, seed = 1 } = {}) {
  const engine = new Engine();
  const { host } = engine;
  const asked = [];
  host.recordingFlags[0] = Number(isRecording);
  host.now = () => (asked.push("now"), TIME);
  host.randomBytes = (length) => {
    asked.push("randomBytes");
    return Uint8Array.from({ length }, (_, index) => seed + index);
  };
  const run = (source, input) => engine.startRun().call(source, { input });
  return { engine, host, asked, run };
}

const yearFormat = 'new Intl.DateTimeFormat("en", { year: "numeric" })';

for (const [source, expected] of [
  ["return Date.now()", TIME],
  ["return new Date().getTime()", TIME],
  ["return Date()", new Date(TIME).toString()],
  ["return Date(0)", new Date(TIME).toString()],
  ["return new (class extends Date {})().getTime()", TIME],
  ["return new (new Date(0).constructor)().getTime()", TIME],
  ['return Function("return Date.now()")()', TIME],
  ['import dayjs from "dayjs"; return dayjs().valueOf()', TIME],
  ['import _ from "underscore"; return _.now()', TIME],
  ['return new File([], "a").lastModified', TIME],
  ['return jwt.verify(jwt.sign({}, "k"), "k").payload.iat', Math.floor(TIME / 1000)],
  [`return ${yearFormat}.format()`, "2001"],
  [`return [undefined].map(${yearFormat}.format)`, ["2001"]],
  [`return ${yearFormat}.formatToParts()`, [{ type: "year", value: "2001" }]],
]) {
  test(`the host has the time only while it records: ${source}`, async () => {
    assert.deepEqual(await makeEngine().run(source), expected);
    const route = makeEngine({ isRecording: false });
    assert.notDeepEqual(await route.run(source), expected);
    assert.deepEqual(route.asked, []);
  });
}

test("Date is otherwise the language's own, and a given time does not read the clock", async () => {
  const source = `
    class Day extends Date { get isDay() { return true; } }
    const [date, day] = [new Date(5), new Day(2020, 1, 3)];
    const formatter = ${yearFormat};
    return [
      [Date.name, Date.length, Object.getOwnPropertyNames(Date).sort(), Object.keys(Date)],
      [date instanceof Date, date.constructor === Date, Object.prototype.toString.call(date)],
      [day instanceof Day, day instanceof Date, date instanceof Day, day.isDay, day.getDate()],
      [date, new Date(date), new Date(undefined), new Date(null), new Date("2020-02-03")],
      [new Date(2020, 1, 3), Date.UTC(2020, 1), Day.parse("2020-02-03")],
      [formatter.format(1e12), formatter.formatToParts(null), formatter.format === formatter.format],
    ];`;
  const { run, asked } = makeEngine();
  const inNode = JSON.parse(JSON.stringify(new Function(`"use strict"; ${source}`)()));
  assert.deepEqual(await run(source), inNode);
  assert.deepEqual(asked, []);
});

test("the clocks that the host does not record are not offered", async () => {
  const types = await makeEngine().run("return [typeof performance, typeof Temporal]");
  assert.deepEqual(types, ["undefined", "undefined"]);
});

const draw = "return Array.from({ length: 5000 }, Math.random)";

test("the same seed gives the same numbers, spread over 0 to 1", async () => {
  const [first, again, other] = await Promise.all(
    [1, 1, 2].map((seed) => makeEngine({ seed }).run(draw)),
  );
  assert.deepEqual(again, first);
  assert.notDeepEqual(other, first);
  assert.equal(new Set(first).size, first.length);
  assert.ok(first.every((number) => number >= 0 && number < 1));
  for (let tenth = 0; tenth < 10; tenth++) {
    const count = first.filter((number) => Math.floor(number * 10) === tenth).length;
    assert.ok(count > 400 && count < 600, `${count} numbers are in tenth ${tenth}`);
  }
});

test("the host gives one seed until it takes that back, and none to a route", async () => {
  const { run, host, asked } = makeEngine();
  const first = await run(draw);
  assert.notDeepEqual(await run(draw), first);
  assert.deepEqual(asked, ["randomBytes"]);
  host.recordingFlags[1] = 0;
  assert.deepEqual(await run(draw), first);

  const route = makeEngine({ isRecording: false });
  assert.notDeepEqual(await route.run(draw), first);
  assert.deepEqual(route.asked, []);
});

test("the libraries draw from the host", async () => {
  const source = `
    import _ from "underscore";
    return [_.shuffle(_.range(20)), crypto.randomUUID(), crypto.randomInt(1e9)];`;
  const [first, again] = await Promise.all([makeEngine().run(source), makeEngine().run(source)]);
  assert.deepEqual(again, first);
});

// Whether a run is the first to need a library depends on what its worker ran before.
test("loading a library or a plugin reads neither the clock nor chance", () => {
  const { engine, host, asked } = makeEngine();
  const libraries = new Proxy(
    {},
    {
      get: (loaded, name) =>
        (loaded[name] ??= host.loadBundle(name)(
          host,
          libraries,
          engine.evaluate("Object.create(globalThis)"),
        )),
    },
  );
  for (const name of bundles.keys()) {
    // The heap library needs a typed array that Node lacks.
    if (["compiler", "runtime", "heap"].includes(name)) continue;
    assert.ok(libraries[name]);
    assert.deepEqual(asked, [], name);
  }
  const { dayjs, ...plugins } = libraries.dayjs.modules;
  for (const [name, plugin] of Object.entries(plugins)) {
    dayjs.extend(plugin.default);
    assert.deepEqual(asked, [], name);
  }
});

test("the duration plugin still works with the present time", async () => {
  const source = `
    import dayjs from "dayjs";
    import duration from "dayjs/plugin/duration";
    import relativeTime from "dayjs/plugin/relativeTime";
    dayjs.extend(duration).extend(relativeTime);
    const hours = dayjs.duration(2, "hours");
    return [hours.asMinutes(), hours.humanize(), dayjs().add(hours) - Date.now()];`;
  assert.deepEqual(await makeEngine().run(source), [120, "2 hours", 7_200_000]);
});

test("an ECDSA token is the same in a replay, but only for the same key and claims", async () => {
  const [key, otherKey] = [1, 2].map(() => {
    const { privateKey } = crypto.generateKeyPairSync("ec", { namedCurve: "P-256" });
    return privateKey.export({ type: "pkcs8", format: "pem" });
  });
  const { run, host } = makeEngine();
  const facts = {};
  host.runFact = (name, present) => (facts[name] ??= present);
  async function signatureOf(id, privateKey) {
    const source = `return jwt.sign({ id: ${id} }, input, { algorithm: "ES256" })`;
    return (await run(source, privateKey)).split(".")[2];
  }
  const first = await signatureOf(1, key);
  assert.equal(await signatureOf(1, key), first);
  assert.notEqual(await signatureOf(2, key), first);
  assert.notEqual(await signatureOf(1, otherKey), first);
});

test("a trigger's id, batch and attempt are those that the host kept", async () => {
  const { engine, host } = makeEngine();
  host.runFact = (name, present) => `${name} before ${present}`;
  const run = engine.startRun({ trigger: { id: 1, meta: { batchId: 2, attempt: 3 } } });
  assert.deepEqual(await run.call("return trigger"), {
    id: "id before 1",
    meta: { batchId: "batchId before 2", attempt: "attempt before 3" },
  });
  assert.equal(await run.call("trigger.id = 4; return trigger.id"), 4);
});

test("the real engine's formatter takes the host's time", () => {
  const years = onJsc(({ host }, time) => {
    Object.assign(host, { now: () => time }).recordingFlags[0] = 1;
    const formatter = new Intl.DateTimeFormat("en", { year: "numeric" });
    return [formatter.format(), formatter.formatToParts()[0].value, new Date().getFullYear()];
  }, TIME);
  assert.deepEqual(years, ["2001", "2001", 2001]);
});

test("a durable run never sees an object collected, and a route does", () => {
  const [recorded, plain] = onJsc(async ({ host, fullGC, nextTurn }) => {
    async function countCollected(isRecording) {
      host.recordingFlags[0] = isRecording;
      let finalized = 0;
      const registry = new FinalizationRegistry(() => finalized++);
      const references = Array.from({ length: 500 }, () => {
        registry.register({}, "held");
        return new WeakRef({});
      });
      // A WeakRef holds its target until the end of the turn, and a registry calls back in a later one.
      await nextTurn();
      fullGC();
      await nextTurn();
      await nextTurn();
      registry.unregister({});
      return [references.filter((reference) => !reference.deref()).length, finalized];
    }
    return [await countCollected(1), await countCollected(0)];
  });
  assert.deepEqual(recorded, [0, 0]);
  assert.ok(Math.min(...plain) > 0, String(plain));
});
