// /metrics and get_route_traffic, against requests and runs whose number the test knows.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { startBrokers } from "../support/brokers.js";
import { respond, returns, routeOf, throws } from "../support/chains.js";
import { eventually, publish, startEasel } from "../support/index.js";
import { liveScript } from "../support/live-routes.js";
import { sectionOf } from "../support/manual.js";
import { assertInvalid, assertRefusal } from "../support/refusals.js";
import { addTrigger, gate, Runs, workflowOf } from "../support/runs.js";

const SAMPLE = /^([a-z_]+)(?:\{((?:[a-z_]+="(?:[^"\\\n]|\\["\\n])*",?)*)\})? (\S+)$/;
const LABEL = /([a-z_]+)=("(?:[^"\\]|\\.)*")/g;
const MINUTE_MS = 60_000;

/** Answers with the status in its path. */
const BY_STATUS = [respond("js: return getRouteParam('status')")];

const easel = await startEasel({ workers: 2 });
after(() => easel.stop());
const runs = new Runs(easel);

/** Parses Prometheus's text format, strictly, into `{name, labels, value}`. */
function samplesOf(text) {
  assert.ok(text.endsWith("\n"));
  const lines = text.trimEnd().split("\n");
  const families = [...text.matchAll(/^# TYPE (\w+) (?:counter|gauge|histogram)$/gm)].map(
    ([, name]) => name,
  );
  assert.deepEqual(families, [...new Set(families)]);
  const series = new Set();
  return lines
    .filter((line) => !line.startsWith("#"))
    .map((line) => {
      const [, name, labels = "", value] = SAMPLE.exec(line) ?? assert.fail(line);
      assert.ok(
        [name, name.replace(/_(bucket|sum|count)$/, "")].some((each) => families.includes(each)),
        line,
      );
      assert.ok(!series.has(name + labels) && Number.isFinite(Number(value)), line);
      series.add(name + labels);
      const pairs = [...labels.matchAll(LABEL)].map(([, key, quoted]) => [key, JSON.parse(quoted)]);
      return { name, labels: Object.fromEntries(pairs), value: Number(value) };
    });
}

async function scrape(token = easel.adminToken) {
  const reply = await easel.fetchAdmin("/metrics", { token });
  assert.equal(reply.status, 200);
  assert.match(reply.headers.get("content-type"), /^text\/plain/);
  return samplesOf(await reply.text());
}

function select(samples, name, labels = {}) {
  const fits = (sample) =>
    Object.entries(labels).every(([key, value]) => sample.labels[key] === value);
  return samples.filter((sample) => sample.name === name && fits(sample));
}

async function total(name, labels) {
  return select(await scrape(), name, labels).reduce((sum, { value }) => sum + value, 0);
}

function untilTotal(name, labels, expected) {
  return eventually(async () => assert.equal(await total(name, labels), expected, name));
}

async function request(...paths) {
  await Promise.all(paths.map(async (path) => (await easel.fetch(path)).arrayBuffer()));
}

async function statusRoute(prefix, fields) {
  const route = await routeOf(easel, BY_STATUS, { path: `${prefix}/:status`, ...fields });
  await publish(easel, route);
  return route;
}

test("/metrics needs a token, and is not on the routes port", async () => {
  assert.equal((await easel.fetchAdmin("/metrics")).status, 401);
  assert.equal((await easel.fetch("/metrics")).status, 404);
  const { token } = await easel.call("create_token", { name: "scraper", role: "viewer" });
  const [{ labels, value }] = select(await scrape(token), "easel_build_info");
  assert.deepEqual([labels.version, value], [(await easel.call("get_instance_info")).version, 1]);
});

test("production's requests are counted by route and class, over all workers", async () => {
  const name = 'Says "hi" \\ {é}';
  const { path } = await statusRoute("/counted", { name });
  await easel.fetchDev("/counted/200");
  await request(...[200, 200, 201, 302, 404, 404, 503].map((status) => `/counted/${status}`));

  const route = { route: name, method: "GET", path };
  await untilTotal("easel_route_requests_total", route, 7);
  const samples = await scrape();
  const counted = select(samples, "easel_route_requests_total", route).filter(
    ({ value }) => value > 0,
  );
  assert.deepEqual(Object.fromEntries(counted.map(({ labels, value }) => [labels.class, value])), {
    "2xx": 3,
    "3xx": 1,
    "4xx": 2,
    "5xx": 1,
  });

  const buckets = select(samples, "easel_route_duration_seconds_bucket", { path });
  const counts = buckets.map(({ value }) => value);
  assert.deepEqual(
    counts,
    [...counts].sort((one, other) => one - other),
  );
  assert.deepEqual([buckets.at(-1).labels.le, counts.at(-1)], ["+Inf", 7]);
  assert.equal(await total("easel_route_duration_seconds_count", { path }), 7);
});

test("a route's duration includes its waits, and its failures and refusals count", async () => {
  const code = "await new Promise((done) => setTimeout(done, 60)); throw new Error('Late');";
  const { path } = await liveScript(easel, code, { method: "POST" });
  assert.equal((await easel.fetch(path, { json: {} })).status, 500);
  assert.equal((await easel.fetch(path, { method: "POST", body: "text" })).status, 415);
  await untilTotal("easel_route_requests_total", { path, class: "5xx" }, 1);
  await untilTotal("easel_route_requests_total", { path, class: "4xx" }, 1);
  assert.ok((await total("easel_route_duration_seconds_sum", { path })) >= 0.05);
});

test("paths that no route has are counted together", async () => {
  await request("/nowhere/1", "/nowhere/2");
  // With the first test's request for /metrics.
  await untilTotal("easel_requests_refused_total", { reason: "no_route" }, 3);
  assert.doesNotMatch(JSON.stringify(await scrape()), /nowhere/);
});

test("runs and approvals are counted by their state", async () => {
  const waiting = await runs.startUntil(await workflowOf(easel, [gate()]), "waiting");
  await runs.startUntil(await workflowOf(easel, [throws("No")]), "failed");
  await runs.startUntil(await workflowOf(easel, [returns("1")]), "succeeded");
  await untilTotal("easel_runs", { env: "development", status: "waiting" }, 1);
  await untilTotal("easel_runs", { env: "production" }, 0);
  await untilTotal("easel_approvals_pending", {}, 1);

  await runs.answer(waiting);
  await untilTotal("easel_runs_ended_total", { status: "succeeded" }, 2);
  await untilTotal("easel_runs_ended_total", { status: "failed" }, 1);
  await untilTotal("easel_runs", { status: "waiting" }, 0);
  await untilTotal("easel_approvals_pending", {}, 0);
});

test("a queue's messages count while their runs go on", async () => {
  const workflow = await workflowOf(easel, [gate()]);
  const source = { stream: "orders", fromBeginning: true };
  const { triggerId: trigger } = await addTrigger(easel, workflow, { type: "embedded", source });
  const data = { connection: "events", destination: "orders", useParam: true };
  await easel.call("run_blocks", { blocks: [{ type: "queue_send", data }], input: 1 });
  await untilTotal("easel_queue_deliveries", { trigger, env: "development" }, 1);
  await runs.answer(await runs.firstOf(workflow));
  await untilTotal("easel_queue_deliveries", { trigger }, 0);
});

test("each broker's lag shows, and one that hangs hides only its own", async () => {
  const { queues, redis } = await startBrokers(easel);
  const triggers = {};
  for (const [type, makeQueue] of Object.entries(queues)) {
    const queue = await makeQueue();
    await queue.send(1, 2, 3, 4);
    const { triggerId } = await queue.listen(await workflowOf(easel, [gate()]), { concurrency: 1 });
    await untilTotal("easel_queue_lag", { trigger: triggerId, env: "development" }, 3);
    triggers[type] = triggerId;
  }

  await redis.freeze();
  await eventually(async () => {
    const shown = select(await scrape(), "easel_queue_lag").map(({ labels }) => labels.trigger);
    const types = Object.keys(triggers).filter((type) => shown.includes(triggers[type]));
    assert.deepEqual(types, ["embedded", "nats"]);
  });
  await redis.thaw();
  await untilTotal("easel_queue_lag", { trigger: triggers.redis }, 3);
});

test("the manual lists each metric", async () => {
  const reply = await easel.fetchAdmin("/metrics", { token: easel.adminToken });
  const namesIn = (text, pattern) => [...text.matchAll(pattern)].map(([, name]) => name).sort();
  assert.deepEqual(
    namesIn(sectionOf("docs/operations.md", "Metrics"), /^\| `(\w+)`/gm),
    namesIn(await reply.text(), /^# TYPE (\w+)/gm),
  );
});

test("get_route_traffic gives a route's totals and its minutes", async () => {
  const { id: routeId, path } = await statusRoute("/plotted");
  const idle = await statusRoute("/idle");
  await request(...[200, 200, 200, 400, 404, 500].map((status) => `/plotted/${status}`));

  const { from, routes } = await eventually(async () => {
    const traffic = await easel.call("get_route_traffic", { routeId, minutes: 15 });
    return traffic.routes[0]?.requests === 6 && traffic;
  });
  const [{ points, p50Ms, p99Ms, ...route }] = routes;
  assert.deepEqual(route, { ...route, id: routeId, path, clientErrors: 2, serverErrors: 1 });
  assert.ok(p50Ms > 0 && p50Ms <= p99Ms, `${p50Ms} and ${p99Ms}`);
  const sum = (counts) => counts.reduce((all, count) => all + count);
  assert.equal(sum(points.map(({ requests }) => requests)), 6);
  for (const { at } of points) {
    assert.ok(
      [13, 14].includes((Date.parse(at) - Date.parse(from)) / MINUTE_MS),
      `${at}, from ${from}`,
    );
  }

  const all = (await easel.call("get_route_traffic")).routes;
  assert.equal(sum(all.find(({ id }) => id === routeId).requestsPerStep), 6);
  assert.ok(!all.some(({ id }) => id === idle.id));
  assertInvalid(await easel.refused("get_route_traffic", { minutes: 1441 }), "minutes");
});

test("a token of one project sees no other project's routes", async () => {
  const { id: routeId, path } = await statusRoute("/private");
  await request("/private/200");
  await untilTotal("easel_route_requests_total", { path }, 1);
  const { id: projectId } = await easel.call("create_project", { name: "Other" });
  const { token } = await easel.call("create_token", { name: "other", role: "viewer", projectId });
  assert.equal((await easel.fetchAdmin("/metrics", { token })).status, 403);
  assertRefusal(await easel.refused("get_route_traffic", { routeId }, token), "not_found");
  assert.deepEqual((await easel.call("get_route_traffic", {}, token)).routes, []);
});

test("replaced workers are counted, and no counter goes back", async () => {
  const requests = await total("easel_route_requests_total");
  const pids = easel.workerPids();
  assert.equal(await total("easel_workers"), pids.length);
  await eventually(async () => (await total("easel_worker_memory_bytes")) > 1_000_000);

  for (const pid of pids) process.kill(pid, "SIGKILL");
  await untilTotal("easel_worker_restarts_total", {}, pids.length);
  await request("/counted/200");
  await untilTotal("easel_route_requests_total", {}, requests + 1);
});
