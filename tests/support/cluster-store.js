// The PostgreSQL and NATS behind a cluster, and the settings that point a node at them.

import { randomBytes } from "node:crypto";

import { postgresDatabase, startNats, startPostgres } from "./services.js";

export const OWNER_PASSWORD = "owner-test-password";

// How `./dev test --cluster` tells each test file of the services that they share.
const SUITE_VARIABLE = "EASEL_TEST_CLUSTER";
// Every worker of every node has its own pools.
const CONNECTIONS_MAX = 500;

/** Gives `{postgres, nats}`. `postgresSettings` are those of the server, such as `fsync`. */
export async function startClusterServices({ postgresSettings, natsMonitoring, natsToken } = {}) {
  const [postgres, nats] = await Promise.all([
    startPostgres({ max_connections: CONNECTIONS_MAX, ...postgresSettings }),
    startNats({ monitoring: natsMonitoring, token: natsToken }),
  ]);
  return { postgres, nats };
}

/** The environment in which `suiteServices` finds these services. */
export function suiteEnvironment({ postgres, nats }) {
  return { [SUITE_VARIABLE]: JSON.stringify({ postgresPort: postgres.port, natsUrl: nats.url }) };
}

/** The services of `./dev test --cluster`, or `undefined` in any other run. */
export function suiteServices() {
  if (!process.env[SUITE_VARIABLE]) return undefined;
  const { postgresPort, natsUrl } = JSON.parse(process.env[SUITE_VARIABLE]);
  return { postgres: postgresDatabase(postgresPort), nats: { url: natsUrl }, outliveTests: true };
}

/**
 * Makes an empty database whose owner has only the rights that the manual asks for. Gives
 * `{settings, sql}`: the keys of `[cluster]`, and psql on that database as the superuser.
 */
export async function createClusterStore({ postgres, nats, outliveTests = false }) {
  const name = `cluster_${randomBytes(6).toString("hex")}`;
  await postgres.sql(`
    CREATE ROLE ${name} LOGIN CREATEDB CREATEROLE PASSWORD '${OWNER_PASSWORD}';
    CREATE DATABASE ${name} OWNER ${name};`);
  if (outliveTests) {
    postgres.sqlAtExit(`
      SELECT format('DROP DATABASE %I (FORCE)', datname) FROM pg_database
      WHERE pg_has_role('${name}', datdba, 'MEMBER') \\gexec`);
  }
  const url = `postgres://${name}:${OWNER_PASSWORD}@127.0.0.1:${postgres.port}/${name}`;
  return {
    settings: { postgres: url, nats: nats.url, drain_seconds: 0 },
    sql: postgresDatabase(postgres.port, name).sql,
  };
}

/** The `[cluster]` table of easel.toml. A key whose value is `undefined` is left out. */
export function clusterTable(settings) {
  const given = Object.entries(settings).filter(([, value]) => value !== undefined);
  const lines = given.map(([key, value]) => `${key} = ${JSON.stringify(value)}\n`);
  return `[cluster]\n${lines.join("")}`;
}

/** Gives psql on the database that a node's settings name, as the superuser. */
export function storeOf({ clusterSettings }) {
  const { port, pathname } = new URL(clusterSettings.postgres);
  return postgresDatabase(Number(port), pathname.slice(1));
}
