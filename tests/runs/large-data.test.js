// Runs that build, pass on and page through much data. `./dev bench` has what they cost.

import assert from "node:assert/strict";
import { test } from "node:test";

import { block, returns } from "../support/chains.js";
import { script, sendJson, startEasel, startMock } from "../support/index.js";
import { crashServer, forEach, gate, loop, range, Runs, workflowOf } from "../support/runs.js";

// Far below what each of these runs would need, if its variables were stored after each step.
const easel = await startEasel({ toml: "[limits]\njournal_mb = 32\n" });
const runs = new Runs(easel);

const ROW = "{ id: input, name: `Customer ${input}`, email: `customer${input}@example.com` }";

/** Gives the output of `expression` after the chain, a gate and a crash. */
async function acrossCrash(chain, expression) {
  const workflow = await workflowOf(easel, [...chain, returns("1"), gate(), returns(expression)]);
  const run = await runs.start(workflow, { waitSeconds: 25 });
  await runs.question(run);
  await crashServer(easel);
  await runs.answer(run);
  return (await runs.get(run, { waitSeconds: 25, stepsOffset: 1_000_000 })).output;
}

test("text that grows for 5,000 rounds", async () => {
  const grow = script(`csv += Object.values(${ROW}) + "\\n";`);
  const output = await acrossCrash(
    [script("csv = '';"), loop(5000, [grow])],
    "[csv.split('\\n').length, csv.split('\\n').at(-2)]",
  );
  assert.deepEqual(output, [5001, "4999,Customer 4999,customer4999@example.com"]);
});

test("a list that is copied in each of 5,000 rounds", async () => {
  const chain = [script("list = [];"), loop(5000, [script(`list = [...list, ${ROW}];`)])];
  assert.deepEqual(await acrossCrash(chain, "[list.length, list.at(-1).id]"), [5000, 4999]);
});

test("10 MB of text through 13 steps", async () => {
  const make = script(
    `import { randomBytes } from "crypto"; return randomBytes(500_000).toString("hex").repeat(10);`,
  );
  const steps = range(13).map((index) => returns(`"${index % 10}" + input`));
  const output = await acrossCrash(
    [make, ...steps, script("text = input;")],
    "[text.length, text.slice(0, 13)]",
  );
  assert.deepEqual(output, [10_000_013, "2109876543210"]);
});

test("10,000 contacts of 1.2 KB, a page at a time, are each read once", async () => {
  const contactsOn = (page) =>
    range(200).map((at) => ({ id: page * 200 + at, notes: "n".repeat(1200) }));
  const api = await startMock(({ query }, response) =>
    sendJson(response, contactsOn(Number(query.get("page")))),
  );
  const page = block("httprequest", { url: `js: return "${api.url}/?page=" + input` });
  const chain = [script("all = [];"), loop(50, [page, script("all = all.concat(input.data);")])];
  assert.equal(await acrossCrash(chain, "new Set(all.map(({ id }) => id)).size"), 10_000);
  assert.equal(api.requests.length, 50);
});

test("a loop over a saved list of 8,000 rows", async () => {
  const make = script(
    `sum = 0; return (rows = Array.from({ length: 8000 }, (_, input) => (${ROW})));`,
  );
  const chain = [make, forEach([script("sum += rows[input.id].id;")])];
  assert.equal(await acrossCrash(chain, "sum"), (7999 * 8000) / 2);
});

test("a gate in each of 100 rounds", async () => {
  const asking = gate({ message: "js: return String(input)", editable: true });
  const workflow = await workflowOf(easel, [forEach([asking], { collect: true })]);
  const run = await runs.start(workflow, { input: range(100) });
  for (const round of range(100)) {
    if (round === 50) await crashServer(easel);
    await runs.answer(run);
  }
  assert.deepEqual(await runs.output(run), range(100).map(String));
});
