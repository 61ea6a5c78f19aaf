import { addScript, move, remove, update } from "../../tests/support/canvas-ops.js";
import { createRoute, startEasel } from "../../tests/support/index.js";
import { countingChain } from "../counting-chain.js";
import { onRealDisk } from "../disk.js";
import { pinToCore } from "../machine.js";
import { timeRepeatedly } from "../repeat.js";
import { median, resultTable } from "../report.js";

const BLOCKS = 500;
const EDITED_KEY = `jsrunner_${BLOCKS / 2}`;

const FIGURES = [
  { key: "medianMs", label: "Median edit, ms", decimals: 1 },
  { key: "worstMs", label: "Longest edit, ms", decimals: 1 },
];

/** Each gives the op that follows the edit `last`. A revision is new each time, so the op is too. */
const EDITS = {
  "change a script": (last) => update(EDITED_KEY, { value: `return { left: ${last.revision} };` }),
  "move a block": (last) => move(EDITED_KEY, last.revision, 0),
  "add or remove one": (last) => (last.refs?.extra ? remove(last.refs.extra) : addScript("extra")),
};

async function measureRound(settings, results) {
  const easel = await onRealDisk(startEasel);
  pinToCore(easel.pid, settings.serverCore);
  const { target } = await createRoute(easel, { blocks: countingChain(BLOCKS) });
  let last = await easel.call("get_canvas", { target, compact: true });

  for (const [name, nextOp] of Object.entries(EDITS)) {
    async function edit() {
      const args = { target, revision: last.revision, ops: [nextOp(last)] };
      last = await easel.call("edit_canvas", args);
    }
    const times = await timeRepeatedly(edit, settings, results.size);
    results.get(name).push({ medianMs: median(times), worstMs: Math.max(...times) });
  }
  await easel.stop();
}

async function report(settings) {
  const results = new Map(Object.keys(EDITS).map((name) => [name, []]));
  for (let round = 1; round <= settings.rounds; round += 1) {
    console.error(`edit: round ${round} of ${settings.rounds}`);
    await measureRound(settings, results);
  }
  return resultTable(results, FIGURES);
}

export default { description: `edit_canvas on a route of ${BLOCKS} scripts`, report };
