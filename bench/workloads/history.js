// What it costs to read a page of a run's steps, and to keep a canvas's revisions.

import assert from "node:assert/strict";

import { move, readBlock, readCanvas } from "../../tests/support/canvas-ops.js";
import { returns } from "../../tests/support/chains.js";
import { createRoute, startEasel } from "../../tests/support/index.js";
import { loop } from "../../tests/support/runs.js";
import { countingChain } from "../counting-chain.js";
import { onRealDisk } from "../disk.js";
import { outputOf, promoteWorkflow, startRun } from "../long-runs.js";
import { pinToCore } from "../machine.js";
import { measureSubjects } from "../repeat.js";
import { pairedFigures, pairOf, resultTable } from "../report.js";
import { usageOf, usageOnNewServer } from "../usage.js";

const SMALL_ROUNDS = 2000;
const HUGE_ROUNDS = 200_000;
const PAGE_STEPS = 1000;
const READS = 20;
const CANVAS_BLOCKS = 50;
const MOVES = 10_000;

const PAGE_MEASURES = [
  { key: "firstMs", label: "CPU for the first page, ms", decimals: 1 },
  { key: "lastMs", label: "CPU for the last page, ms", decimals: 1 },
];
const MOVE_FIGURES = [
  { key: "diskMb", label: "Disk, MB", decimals: 1 },
  { key: "cpuMs", label: "CPU, ms", decimals: 0 },
];

async function measurePages(rounds, { serverCore }) {
  const easel = await onRealDisk(startEasel);
  pinToCore(easel.pid, serverCore);
  const workflow = await promoteWorkflow(easel, [loop(rounds, [returns("{ round: input }")])]);
  const run = await startRun(easel, workflow);
  await outputOf(easel, run);

  async function pageMs(stepsOffset) {
    const { cpuMs } = await usageOf(easel, async () => {
      for (let read = 0; read < READS; read += 1) {
        const { steps } = await easel.call("get_run", { runId: run.id, stepsOffset });
        assert.equal(steps.length, PAGE_STEPS);
        // The entrypoint and the loop come before the rounds.
        assert.equal(steps.at(-1).path, `forloop_1[${stepsOffset + PAGE_STEPS - 3}]/jsrunner_1`);
      }
    });
    return cpuMs / READS;
  }
  const figures = { firstMs: await pageMs(0), lastMs: await pageMs(rounds - PAGE_STEPS) };
  await easel.stop();
  return figures;
}

async function prepareMoves(easel) {
  const route = await createRoute(easel, { blocks: countingChain(CANVAS_BLOCKS) });
  let { revision } = await readCanvas(easel, route);
  return async () => {
    for (let x = 1; x <= MOVES; x += 1) {
      const edit = { target: route.target, revision, ops: [move("jsrunner_1", x, 0)] };
      ({ revision } = await easel.call("edit_canvas", edit));
    }
    const { position } = await readBlock(easel, route, "jsrunner_1", { layout: true });
    assert.deepEqual(position, { x: MOVES, y: 0 });
  };
}

async function comparePages(settings) {
  const small = await measurePages(SMALL_ROUNDS, settings);
  return pairOf(PAGE_MEASURES, small, await measurePages(HUGE_ROUNDS, settings));
}

const SUBJECTS = {
  "Pages of 2,000 steps": {
    measure: comparePages,
    figures: pairedFigures(PAGE_MEASURES, "of 200,000 steps"),
  },
  "10,000 moves": {
    measure: (settings) => usageOnNewServer(prepareMoves, settings),
    figures: MOVE_FIGURES,
  },
};

async function report(settings) {
  const results = await measureSubjects("history", SUBJECTS, settings, ({ measure }) =>
    measure(settings),
  );
  return [...results]
    .map(([name, rounds]) => resultTable(new Map([[name, rounds]]), SUBJECTS[name].figures))
    .join("\n\n");
}

export default { description: "a page of a huge run, and many revisions of a canvas", report };
