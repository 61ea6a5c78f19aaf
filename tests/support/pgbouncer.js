// Debian's PgBouncer in transaction mode, in front of a server that `startPostgres` gave.

import { once } from "node:events";
import { chmodSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";

import { temporaryFolder } from "./cleanup.js";
import { Program } from "./program.js";
import { postgresDatabase } from "./services.js";
import { eventually } from "./waiting.js";

const HOST = "127.0.0.1";
const START_ATTEMPTS_MAX = 5;

async function portFromSystem() {
  const server = createServer();
  await once(server.listen(0, HOST), "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

function launch({ config }, settings) {
  const lines = [
    "[databases]",
    `* = host=${config.host} port=${config.port}`,
    "[pgbouncer]",
    ...Object.entries(settings).map(([name, value]) => `${name} = ${value}`),
  ];
  const folder = temporaryFolder();
  writeFileSync(join(folder, "pgbouncer.ini"), `${lines.join("\n")}\n`);
  writeFileSync(join(folder, "users"), `"${config.username}" "${config.password}"\n`);

  // PgBouncer refuses to run as root, and reads its files again as the other user.
  chmodSync(folder, 0o755);
  const asUser = process.getuid() === 0 ? ["--user=nobody"] : [];
  const env = { PATH: `${process.env.PATH}:/usr/sbin` };
  return new Program("pgbouncer", [...asUser, "pgbouncer.ini"], { env, cwd: folder });
}

/**
 * `through(database)` gives the `{url, config, sql}` that reach one of the server's databases by
 * way of the pooler. The options are settings of PgBouncer.
 */
export async function startPgBouncer(postgres, otherSettings = {}) {
  for (let attempt = 1; ; attempt += 1) {
    const port = await portFromSystem();
    const program = launch(postgres, {
      listen_addr: HOST,
      listen_port: port,
      unix_socket_dir: "",
      auth_type: "scram-sha-256",
      auth_file: "users",
      pool_mode: "transaction",
      // A client's next transaction goes to another server connection, as it would under load.
      server_round_robin: 1,
      min_pool_size: 2,
      max_client_conn: 500,
      log_connections: 0,
      log_disconnections: 0,
      ...otherSettings,
    });
    await eventually(() => program.stderr.includes("process up") || !program.running);
    if (program.running) {
      return { through: ({ name }) => postgresDatabase(port, name) };
    }
    // Another process may have taken the port meanwhile.
    if (attempt === START_ATTEMPTS_MAX) throw new Error(`PgBouncer ended:\n${program.stderr}`);
  }
}
