// What durability adds to a canvas that mostly computes.

import assert from "node:assert/strict";

import { promoteRoute, promoteWorkflow, runToEnd } from "../long-runs.js";
import { measureSubjects } from "../repeat.js";
import { pairedFigures, pairOf, resultTable } from "../report.js";
import * as shapes from "../shapes.js";
import { usageOnNewServer } from "../usage.js";

const MEASURES = [
  { key: "cpuMs", label: "A route's CPU, ms", decimals: 0 },
  { key: "peakMb", label: "A route's peak memory, MB", decimals: 0 },
  { key: "addedMb", label: "A route's memory added, MB", decimals: 1 },
];

const SUBJECTS = {
  Arithmetic: { shape: shapes.arithmetic, size: 100_000_000 },
  "200,000 CSV lines": { shape: shapes.appendedText, size: 200_000 },
  "10 MB of text": { shape: shapes.passedText, size: 10_000_000 },
  "500,000 computed rows": { shape: shapes.computedRows, size: 500_000 },
  "200,000 stored rows": { shape: shapes.storedRows, size: 200_000 },
};

async function promoteAsWorkflow(easel, chain) {
  const workflow = await promoteWorkflow(easel, chain);
  return () => runToEnd(easel, workflow);
}

function measure(promote, { shape, size }, settings) {
  return usageOnNewServer(async (easel) => {
    const { chain, expected } = await shape(easel, size);
    const execute = await promote(easel, chain);
    return async () => assert.deepEqual(await execute(), expected);
  }, settings);
}

async function report(settings) {
  const results = await measureSubjects("compute", SUBJECTS, settings, async (subject) => {
    const route = await measure(promoteRoute, subject, settings);
    return pairOf(MEASURES, route, await measure(promoteAsWorkflow, subject, settings));
  });
  return resultTable(results, pairedFigures(MEASURES, "a workflow's"));
}

export default { description: "a workflow that computes, against the same as a route", report };
