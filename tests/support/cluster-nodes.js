// Tells a cluster's nodes apart, finds the one that leads or holds a run, and pauses one.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";

import { block } from "./chains.js";
import { startCluster } from "./cluster.js";
import { temporaryFolder } from "./index.js";
import { descendantsOf, signalIfThere } from "./proc.js";
import { eventually } from "./waiting.js";

/** A step that outputs the name of the marked node on which it runs. */
export const readNodeName = () => block("readfile", { path: "~/name.txt" });

/** The `env` of a marked node. */
export function markedAs(name) {
  const home = temporaryFolder();
  writeFileSync(join(home, "name.txt"), name);
  return { HOME: home };
}

export const nameOf = (node) => node.clusterSettings.name;

/** Starts a cluster in which each node has its name as a label, and shows it to `readNodeName`. */
export function startMarkedCluster(options) {
  const nodeOptions = (index) => ({
    env: markedAs(`node${index + 1}`),
    clusterSettings: { labels: [`node${index + 1}`] },
  });
  return startCluster({ ...options, nodeOptions });
}

/** What `list_nodes` on one node says of each, by name. */
export async function nodesSeenBy(node) {
  const { nodes } = await node.call("list_nodes");
  return Object.fromEntries(nodes.map((each) => [each.name, each]));
}

/** Waits until `observer` lists `node` in that state. */
export function untilState(observer, node, state) {
  return eventually(async () => {
    assert.equal((await nodesSeenBy(observer))[nameOf(node)]?.state, state);
  });
}

/** Waits until the first of `nodes` lists exactly one of them that `isIt`, and gives that one. */
function onlyNode(nodes, isIt) {
  return eventually(async () => {
    const listed = await nodesSeenBy(nodes[0]);
    const found = nodes.filter((node) => isIt(listed[nameOf(node)]));
    assert.equal(found.length, 1, JSON.stringify(listed));
    return found[0];
  });
}

export const leaderAmong = (nodes) => onlyNode(nodes, ({ isLeader }) => isLeader);
export const busyOneAmong = (nodes) => onlyNode(nodes, ({ runs }) => runs > 0);
export const allBut = (nodes, left) => nodes.filter((node) => node !== left);

/** Freezes a node and its workers, as a machine that is suspended. Returns a way to wake them. */
export function pause(node) {
  process.kill(node.pid, "SIGSTOP");
  const workers = descendantsOf(node.pid);
  for (const pid of workers) signalIfThere(pid, "SIGSTOP");
  return () => [...workers, node.pid].forEach((pid) => signalIfThere(pid, "SIGCONT"));
}
