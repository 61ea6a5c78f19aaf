// Makes integrations and app config as the admin, and looks for values where none should be.

import assert from "node:assert/strict";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";

import { storeOf } from "./cluster-store.js";
import { uniqueName } from "./names.js";

/** Both environments get `config`, unless `fields` says otherwise. Returns `{id, name}`. */
export async function addIntegration(easel, group, variant, config, fields = {}) {
  const all = { name: uniqueName(group), group, variant, config, devConfig: config, ...fields };
  return { id: (await easel.call("save_integration", all)).id, name: all.name };
}

export async function findIntegration(easel, name) {
  return (await easel.call("list_integrations")).find((each) => each.name === name);
}

/** Both environments get `value`, unless `fields` says otherwise. Returns `{id, keyName}`. */
export async function addConfig(easel, value, fields = {}) {
  const all = { keyName: `${uniqueName("KEY_")}_X`, value, devValue: value, ...fields };
  return { id: (await easel.call("save_app_config", all)).id, keyName: all.keyName };
}

export function addSecret(easel, value, fields = {}) {
  return addConfig(easel, value, { isEncrypted: true, ...fields });
}

/** Makes a call as the agent, which must wait for a person. */
export async function ask(easel, tool, args) {
  const request = await easel.call(tool, args, easel.agentToken);
  assert.equal(request.status, "awaiting_approval", JSON.stringify(request));
  return request;
}

export function decide(easel, { approvalId }, decision = "approve") {
  return easel.call("decide_approval", { approvalId, decision });
}

/** The secret as it is, URL-encoded, in hex, and inside base64 at each of the three alignments. */
function formsOf(secret) {
  const bytes = Buffer.from(secret);
  const inBase64 = [0, 1, 2].map((skipped) => {
    const end = bytes.length - ((bytes.length - skipped) % 3);
    return bytes.subarray(skipped, end).toString("base64");
  });
  return [secret, encodeURIComponent(secret), bytes.toString("hex"), ...inBase64];
}

export function assertHides(value, ...secrets) {
  const text = typeof value === "string" ? value : JSON.stringify(value);
  for (const form of secrets.flatMap(formsOf)) {
    assert.ok(!text.includes(form), `${form} shows in: ${text}`);
  }
}

/** A server's files that hold any form of the secret. A cluster's store counts as one of them. */
export function filesHolding(easel, secret) {
  const holds = (bytes) => formsOf(secret).some((form) => bytes.includes(form));
  const names = readdirSync(easel.data, { recursive: true }).filter((name) => {
    const path = join(easel.data, name);
    return statSync(path, { throwIfNoEntry: false })?.isFile() && holds(readFileSync(path));
  });
  if (easel.clusterSettings && holds(storeOf(easel).dump())) names.push("the cluster's store");
  return names;
}
