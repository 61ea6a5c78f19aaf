// Tools run on several threads, so other calls can come between the steps of one.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import {
  createScriptRoute,
  createWorkflow,
  publish,
  script,
  startEasel,
} from "../support/index.js";

const easel = await startEasel();
const asAgent = (tool, args) => easel.call(tool, args, easel.agentToken);

test("an edit during the approval of an import cannot make it do more than was shown", async () => {
  await easel.call("save_app_config", { keyName: "UNIT", value: "EUR" });
  const route = await createScriptRoute(easel, "return 'paid';", { name: "Pay" });
  await publish(easel, route);
  const { files: exported } = await asAgent("export_project");
  const decoy = { ...JSON.parse(exported["routes/pay.json"]), canvas: undefined, active: false };

  for (let round = 0; round < 12; round += 1) {
    const name = `Decoy ${round}`;
    const config = { ...JSON.parse(exported["config/unit.json"]), value: `USD ${round}` };
    const files = {
      "easel.json": exported["easel.json"],
      "config/unit.json": JSON.stringify(config),
      "routes/decoy.json": JSON.stringify({ ...decoy, name, path: `/decoy${round}` }),
    };
    const { approvalId } = await asAgent("import_project", { files });

    // Under the decoy's name, the import would switch the live route off.
    await Promise.allSettled([
      easel.call("decide_approval", { approvalId, decision: "approve" }),
      sleep(round % 6).then(() => asAgent("save_route", { routeId: route.id, name })),
    ]);
    assert.equal((await easel.fetch(route.path)).status, 200);
    await asAgent("save_route", { routeId: route.id, name: "Pay" });
  }
});

test("calls that write only their audit entry do not clash with runs that start", async () => {
  const workflow = await createWorkflow(easel, { blocks: [script("return 1;")] });
  await publish(easel, workflow);
  const { target } = workflow;
  const asked = await asAgent("start_run", { target, env: "production" });

  for (let round = 0; round < 40; round += 1) {
    const [again] = await Promise.all([
      asAgent("start_run", { target, env: "production" }),
      ...[0, 1, 2].map((delay) => sleep(delay).then(() => easel.call("start_run", { target }))),
    ]);
    assert.equal(again.approvalId, asked.approvalId);
  }
});
