// Several nodes on a PostgreSQL and a NATS of their own, which a test may stop and start.

import { createClusterStore, startClusterServices } from "./cluster-store.js";
import { joinEasel, startEasel } from "./easel.js";

/**
 * Starts a cluster, and gives `{nodes, postgres, nats, addNode, stop}`. Each node is a server as
 * `startEasel` gives one, is named node1, node2 and so on, and does not wait when it drains.
 *
 * - `nodes`: how many; 3 by default
 * - `nodeOptions(index)`: options of `startEasel` for one node. Its `clusterSettings` add keys to
 *   `[cluster]`
 * - `postgresSettings`, `natsMonitoring`, `natsToken`: as `startClusterServices` takes them
 * - any other option of `startEasel`, for all nodes
 */
export async function startCluster({
  nodes = 3,
  nodeOptions = () => ({}),
  postgresSettings,
  natsMonitoring,
  natsToken,
  ...options
} = {}) {
  const services = await startClusterServices({ postgresSettings, natsMonitoring, natsToken });
  const { settings } = await createClusterStore(services);
  if (natsToken) settings.nats = settings.nats.replace("//", `//${natsToken}@`);
  const clusterSettings = { ...settings, ...options.clusterSettings };
  const cluster = new Cluster(services, { ...options, clusterSettings });
  for (let index = 0; index < nodes; index += 1) await cluster.addNode(nodeOptions(index));
  return cluster;
}

class Cluster {
  /** In the order in which they were added, stopped ones included. */
  nodes = [];
  #options;

  constructor({ postgres, nats }, options) {
    this.postgres = postgres;
    this.nats = nats;
    this.#options = options;
  }

  /** Starts one more node, with any options changed, and gives it. */
  async addNode(changed = {}) {
    const name = `node${this.nodes.length + 1}`;
    const clusterSettings = { name, ...this.#options.clusterSettings, ...changed.clusterSettings };
    const options = { ...this.#options, ...changed, clusterSettings };
    const [first] = this.nodes;
    const node = await (first ? joinEasel(first, options) : startEasel(options));
    this.nodes.push(node);
    return node;
  }

  /** Stops the nodes, and then the services. */
  async stop() {
    await Promise.all(this.nodes.map((node) => node.stop()));
    await Promise.all([this.postgres.stop(), this.nats.stop()]);
  }
}
