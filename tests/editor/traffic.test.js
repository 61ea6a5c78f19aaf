// The Traffic screens, over real requests. The server's clock is moved to spread them over minutes.

import assert from "node:assert/strict";
import { after, afterEach, test } from "node:test";

import { assertAccessible, startBrowser, visit } from "../support/browser.js";
import { respond, returns, routeOf } from "../support/chains.js";
import { chooseForRow, fillIn, goTo, rowOf } from "../support/editor-project.js";
import { fakeClock, MINUTE } from "../support/fake-clock.js";
import { eventually, publish, startEasel } from "../support/index.js";
import { liveScript } from "../support/live-routes.js";
import { link, shows } from "../support/locators.js";

const ORDERS = "Orders <b>& more</b>";

const clock = fakeClock();
const [easel, browser] = await Promise.all([startEasel({ env: clock.env }), startBrowser()]);
after(() => Promise.all([browser.close(), easel.stop()]));

const orders = await routeOf(
  easel,
  [
    returns("getRouteParam('status') === '500' ? input.missing : {}"),
    respond("js: return getRouteParam('status')"),
  ],
  { name: ORDERS, path: "/orders/:status" },
);
await publish(easel, orders);
const health = await liveScript(easel, "return 'ok';", { name: "Health" });
const idle = await liveScript(easel, "return 'idle';", { name: "Idle" });

/** Makes the requests later, and waits until they are counted. */
async function requestAfter(minutesLater, paths) {
  const counted = async () => {
    const { routes } = await easel.call("get_route_traffic");
    return routes.reduce((sum, { requests }) => sum + requests, 0);
  };
  clock.jump(minutesLater * MINUTE);
  const expected = (await counted()) + paths.length;
  await Promise.all(paths.map((path) => easel.fetch(path)));
  await eventually(async () => (await counted()) === expected);
}

const ordersWith = (...statuses) => statuses.map((status) => `/orders/${status}`);
// To a minute's start, so that the requests of one batch share their minute.
clock.jump(MINUTE - new Date().getSeconds());
await requestAfter(0, [...ordersWith(200, 200, 200, 404, 404, 500), health.path]);
await requestAfter(30, ordersWith(200, 200));

// The tests go on from each other, on one page.
const { page, errors: consoleErrors } = await visit(browser, easel, "/traffic");
afterEach(() => assert.deepEqual(consoleErrors, []));

const chartOf = (name) => page.getByRole("region", { name, exact: true });
const cellsOf = (row) => row.getByRole("cell").allInnerTexts();

test("the list has the busiest route first, and follows the time span", async () => {
  await rowOf(page, "Health").waitFor();
  const [, first, second, ...others] = await page.getByRole("row").all();
  const [name, , ...figures] = await cellsOf(first);
  assert.deepEqual(name.split("\n"), [ORDERS, "GET /orders/:status"]);
  assert.match(figures.join("|"), /^8\|2\|1\|[\d.]+ m?s\|[\d.]+ m?s$/);
  assert.deepEqual([(await cellsOf(second))[2], others], ["1", []]);
  await assertAccessible(page);

  await fillIn(page, { "Time span": "Last 15 minutes" });
  await rowOf(page, "Health").waitFor({ state: "detached" });
  assert.equal((await cellsOf(first))[2], "2");
  await link(page, ORDERS).click();
  await page.waitForURL(`**/traffic/${orders.id}?minutes=15`);
});

test("a route's charts give each minute to the keyboard and the mouse, and lead to its failures", async () => {
  await page.emulateMedia({ colorScheme: "dark" });
  await fillIn(page, { "Time span": "Last hour" });
  const [requests, errors] = ["Requests a minute", "Errors a minute"].map((name) => chartOf(name));
  await shows(requests, "Requests 2");
  await shows(chartOf("Latency"), /Median [\d.]+ m?s/);
  await assertAccessible(page);

  await requests.getByRole("slider").press("ArrowLeft");
  await shows(requests, "Requests 6");
  await shows(errors, /5xx 1\s*4xx 2/);
  await requests.getByRole("slider").blur();
  await shows(errors, /5xx 0\s*4xx 0/);
  // The earlier minute is halfway through the hour.
  await errors.locator("svg").hover();
  await shows(requests, "Requests 6");

  await link(page, "See why requests failed").click();
  await shows(rowOf(page, ORDERS), "missing");
});

test("a route with no requests says so, until its first one arrives", async () => {
  await goTo(page, "Routes");
  await chooseForRow(page, "Idle", "Traffic");
  await page.getByText("No requests in the last hour").waitFor();
  await easel.fetch(idle.path);
  await shows(chartOf("Requests a minute"), "Requests 1");
});
