// Whether a run's CPU, memory and disk grow faster than its data.

import assert from "node:assert/strict";

import { block, returns } from "../../tests/support/chains.js";
import { startMock } from "../../tests/support/index.js";
import { outputOf, promoteWorkflow, runToEnd, startRun } from "../long-runs.js";
import { measureSubjects } from "../repeat.js";
import { pairedFigures, pairOf, resultTable } from "../report.js";
import * as shapes from "../shapes.js";
import { usageOnNewServer } from "../usage.js";

const FACTOR = 10;
const MID_SIZED_ROWS = 5000;

const MEASURES = [
  { key: "cpuMs", label: "CPU, ms", decimals: 0 },
  { key: "peakMb", label: "Peak memory, MB", decimals: 0 },
  { key: "addedMb", label: "Memory added, MB", decimals: 1 },
  { key: "diskMb", label: "Disk, MB", decimals: 2 },
];

const oneRun = (shape) => async (easel, size) => {
  const { chain, expected } = await shape(easel, size);
  const workflow = await promoteWorkflow(easel, chain);
  return async () => assert.deepEqual(await runToEnd(easel, workflow), expected);
};

async function midSizedRuns(easel, count) {
  const mock = await startMock();
  const workflow = await promoteWorkflow(easel, [
    shapes.makeRows(MID_SIZED_ROWS),
    returns("input.map((row) => ({ ...row, label: row.name.toUpperCase() }))"),
    returns("{ run: trigger.data[0].data, rows: input.length }"),
    block("httprequest", { method: "POST", url: mock.url, useParam: true }),
  ]);
  const numbers = Array.from({ length: count }, (_, index) => index + 1);
  return async () => {
    const runs = await Promise.all(numbers.map((number) => startRun(easel, workflow, number)));
    for (const run of runs) await outputOf(easel, run);
    const posted = mock.requests.map(({ text }) => JSON.parse(text)).sort((a, b) => a.run - b.run);
    const expected = numbers.map((run) => ({ run, rows: MID_SIZED_ROWS }));
    assert.deepEqual(posted, expected);
  };
}

const SUBJECTS = {
  "5,000 CSV lines": { size: 5000, prepare: oneRun(shapes.appendedText) },
  "500 list copies": { size: 500, prepare: oneRun(shapes.copiedList) },
  "1 MB of text": { size: 1_000_000, prepare: oneRun(shapes.passedText) },
  "5,000 contacts": { size: 5000, prepare: oneRun(shapes.pagedContacts) },
  "5,000 saved items": { size: 5000, prepare: oneRun(shapes.savedList) },
  "50 gates": { size: 50, prepare: oneRun(shapes.gatedRounds) },
  "20,000 rows": { size: 20_000, prepare: oneRun(shapes.storedRows) },
  "10 mid-sized runs": { size: 10, prepare: midSizedRuns },
};

async function report(settings) {
  const results = await measureSubjects("growth", SUBJECTS, settings, async ({ size, prepare }) => {
    const measure = (count) => usageOnNewServer((easel) => prepare(easel, count), settings);
    return pairOf(MEASURES, await measure(size), await measure(size * FACTOR));
  });
  return resultTable(results, pairedFigures(MEASURES, "at ten times the size"));
}

export default { description: "a workflow with ten times the rounds, rows, gates or text", report };
