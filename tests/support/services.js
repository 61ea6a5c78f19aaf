// Debian's PostgreSQL, Redis and NATS servers, each in a temporary folder on a free loopback port.
//
// Every one has `url`, `port`, `log` and `config`, which is what save_integration takes. After
// `stop()` or `kill()`, `start()` brings it back on the same port with the same data.

import { execFileSync, spawnSync } from "node:child_process";
import { randomInt } from "node:crypto";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { chmodSync, chownSync, existsSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { connect, createServer } from "node:net";
import { basename, join } from "node:path";

import { atExit, temporaryFolder } from "./cleanup.js";
import { descendantsOf, signalIfThere } from "./proc.js";
import { Program, runProgram } from "./program.js";
import { eventually } from "./waiting.js";

const HOST = "127.0.0.1";
// Below the ports that Linux hands out, so that nothing takes one while its server is down.
const PORT_RANGE = [12_000, 32_000];
const PORT_ATTEMPTS_MAX = 20;
const DUMP_BYTES_MAX = 256 * 1024 * 1024;
const POSTGRES_VERSIONS_FOLDER = "/usr/lib/postgresql";
const POSTGRES_USER = "easel";
const POSTGRES_PASSWORD = "pg-test-password";
const REDIS_SLOTS = 16_384;

// Holds none of the developer's PG* or REDIS* settings. Debian puts nats-server in /usr/sbin.
const ENVIRONMENT = { PATH: `${process.env.PATH}:/usr/sbin`, LC_ALL: "C.UTF-8" };

async function freePort() {
  for (let attempt = 1; ; attempt += 1) {
    const port = randomInt(...PORT_RANGE);
    const server = createServer();
    try {
      // Its UDP twin is held until this process ends, so that no other test file picks the port.
      await once(createSocket("udp4").bind(port, HOST).unref(), "listening");
      await once(server.listen(port, HOST), "listening");
      await once(server.close(), "close");
      return port;
    } catch (error) {
      if (attempt === PORT_ATTEMPTS_MAX) throw error;
    }
  }
}

async function outputOf([command, ...args], options = {}) {
  const { code, stdout, stderr } = await runProgram(command, args, {
    env: ENVIRONMENT,
    ...options,
  });
  if (code !== 0) throw new Error(`${command} failed: ${stderr}${stdout}`);
  return stdout.replace(/\n$/, "");
}

class Service {
  #launch;
  #program;

  /** `launch` holds `commandLine`, `folder`, `readyText`, `stopSignal` and `killSignal`. */
  constructor(launch) {
    this.#launch = { stopSignal: "SIGTERM", killSignal: "SIGKILL", ...launch };
  }

  /** What the latest start printed. */
  get log() {
    return this.#program.stdout + this.#program.stderr;
  }

  async start() {
    if (this.#program?.running) return;
    const { commandLine, folder, readyText } = this.#launch;
    const [command, ...args] = commandLine;
    this.#program = new Program(command, args, { env: ENVIRONMENT, cwd: folder });
    await eventually(() => this.log.includes(readyText) || !this.#program.running);
    if (!this.#program.running) throw new Error(`${this.#program.name} ended:\n${this.log}`);
  }

  /** Shuts the server down in good order, without waiting for its clients. */
  stop() {
    return this.#program.stop(this.#launch.stopSignal);
  }

  /** Ends the server as a crash would. */
  kill() {
    return this.#program.stop(this.#launch.killSignal);
  }

  /** Makes the server hang: its connections stay open, and nothing answers until `thaw`. */
  freeze() {
    this.#signalAll("SIGSTOP");
  }

  thaw() {
    this.#signalAll("SIGCONT");
  }

  #signalAll(signal) {
    // The parent first, so that it starts no child meanwhile.
    process.kill(this.#program.pid, signal);
    for (const pid of descendantsOf(this.#program.pid)) signalIfThere(pid, signal);
  }
}

function postgresProgram(name) {
  if (!existsSync(POSTGRES_VERSIONS_FOLDER)) return name;
  const newest = Math.max(...readdirSync(POSTGRES_VERSIONS_FOLDER).map(Number));
  return join(POSTGRES_VERSIONS_FOLDER, String(newest), "bin", name);
}

/** PostgreSQL refuses to run as root. Returns what to put before its command lines. */
function handOverFromRoot(folder) {
  if (process.getuid() !== 0) return [];
  const [uid, gid] = ["-u", "-g"].map((flag) => Number(execFileSync("id", [flag, "nobody"])));
  chownSync(folder, uid, gid);
  return ["setpriv", `--reuid=${uid}`, `--regid=${gid}`, "--clear-groups"];
}

/** A database of the server that `startPostgres` put on `port`, in this process or another. */
export function postgresDatabase(port, database = "postgres") {
  const url = `postgres://${POSTGRES_USER}:${POSTGRES_PASSWORD}@${HOST}:${port}/${database}`;
  const psql = [postgresProgram("psql"), "--no-psqlrc", "--quiet", "--no-align", "--tuples-only"];
  const client = [...psql, "--set=ON_ERROR_STOP=1", url];
  return {
    url,
    port,
    name: database,
    config: {
      source: "credentials",
      dbType: "PostgreSQL",
      host: HOST,
      port,
      database,
      username: POSTGRES_USER,
      password: POSTGRES_PASSWORD,
    },
    sql: (input) => outputOf(client, { input }),
    dump: () =>
      execFileSync(postgresProgram("pg_dump"), [url], {
        env: ENVIRONMENT,
        maxBuffer: DUMP_BYTES_MAX,
      }),
    sqlAtExit: (input) =>
      atExit(() => spawnSync(client[0], client.slice(1), { env: ENVIRONMENT, input })),
  };
}

/**
 * `sql(text)` gives psql's output: a line for each row, with `|` between columns.
 * `createDatabase()` gives the `{name, url, port, config, sql}` of a new, empty database.
 * `dumpAll()` gives the SQL that makes its roles and databases again.
 * The options are settings of the server.
 */
export async function startPostgres({ timezone = "UTC", ...otherSettings } = {}) {
  const folder = temporaryFolder();
  const asOwner = handOverFromRoot(folder);
  const commandLine = (name, ...args) => [...asOwner, postgresProgram(name), "-D", "data", ...args];

  writeFileSync(join(folder, "password"), POSTGRES_PASSWORD);
  chmodSync(join(folder, "password"), 0o644);
  const account = [`--username=${POSTGRES_USER}`, "--pwfile=password", "--auth=scram-sha-256"];
  await outputOf(commandLine("initdb", "--no-sync", ...account), { cwd: folder });

  const port = await freePort();
  const settings = {
    port,
    timezone,
    listen_addresses: HOST,
    unix_socket_directories: "",
    dynamic_shared_memory_type: "mmap",
    max_connections: 200,
    shared_buffers: "32MB",
    fsync: "off",
    ...otherSettings,
  };
  const flags = Object.entries(settings).map(([name, value]) => `--${name}=${value}`);
  const service = new Service({
    commandLine: commandLine("postgres", ...flags),
    folder,
    readyText: "ready to accept connections",
    stopSignal: "SIGINT",
    killSignal: "SIGQUIT",
  });

  const first = postgresDatabase(port);
  const startOnly = service.start.bind(service);
  let databasesMade = 0;
  Object.assign(service, first, {
    async start() {
      await startOnly();
      // Killed outright, the server would leave its shared memory segment behind.
      const [command, ...args] = commandLine("pg_ctl", "stop", "--mode=immediate", "--timeout=5");
      atExit(() => spawnSync(command, args, { env: ENVIRONMENT, cwd: folder }));
    },
    dumpAll: () =>
      execFileSync(postgresProgram("pg_dumpall"), ["--dbname", first.url], {
        env: { ...ENVIRONMENT, PGPASSWORD: POSTGRES_PASSWORD },
        maxBuffer: DUMP_BYTES_MAX,
        encoding: "utf8",
      }),
    async createDatabase() {
      databasesMade += 1;
      const name = `database${databasesMade}`;
      await first.sql(`CREATE DATABASE ${name}`);
      return postgresDatabase(port, name);
    },
  });
  await service.start();
  return service;
}

/**
 * Makes a certificate that is its own issuer, for a name such as `DNS:example.test`. Returns the
 * paths `{certificate, key}`, which a server takes as `tls`.
 */
export async function makeCertificate(alternativeName = `IP:${HOST}`) {
  const folder = temporaryFolder();
  const [certificate, key] = [join(folder, "certificate.pem"), join(folder, "key.pem")];
  await outputOf([
    ...["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256"],
    ...["-subj", `/CN=${basename(folder)}`, "-addext", `subjectAltName=${alternativeName}`],
    ...["-noenc", "-out", certificate, "-keyout", key],
  ]);
  return { certificate, key };
}

/**
 * `command(...args)` gives redis-cli's output as text: a line for each item of a list. With `tls`
 * the server speaks nothing else. The other options are settings of the server.
 */
export async function startRedis({ password, tls, ...otherSettings } = {}) {
  const port = await freePort();
  const settings = {
    bind: HOST,
    port,
    save: "",
    appendonly: "yes",
    appendfsync: "no",
    requirepass: password ?? "",
    ...(tls && {
      port: 0,
      "tls-port": port,
      "tls-cert-file": tls.certificate,
      "tls-key-file": tls.key,
      "tls-auth-clients": "no",
    }),
    ...otherSettings,
  };
  const flags = Object.entries(settings).flatMap(([name, value]) => [`--${name}`, String(value)]);
  const service = new Service({
    commandLine: ["redis-server", ...flags],
    folder: temporaryFolder(),
    readyText: "Ready to accept connections",
  });
  await service.start();

  const env = { ...ENVIRONMENT, ...(password && { REDISCLI_AUTH: password }) };
  const client = ["redis-cli", "-h", HOST, "-p", String(port), "-e", "--raw"];
  if (tls) client.push("--tls", "--cacert", tls.certificate);
  const login = password ? `:${encodeURIComponent(password)}@` : "";
  return Object.assign(service, {
    port,
    url: `${tls ? "rediss" : "redis"}://${login}${HOST}:${port}`,
    config: {
      source: "credentials",
      host: HOST,
      port,
      ...(password && { password }),
      ...(tls && { useSSL: true }),
    },
    command: (...args) => outputOf([...client, ...args.map(String)], { env }),
  });
}

/** Starts a primary and its replica, and waits until the replica has caught up. */
export async function startRedisPair() {
  const settings = { "repl-diskless-sync": "no" };
  const [primary, replica] = await Promise.all([startRedis(settings), startRedis(settings)]);
  await replica.command("REPLICAOF", HOST, primary.port);
  await eventually(async () => /link_status:up/.test(await replica.command("INFO", "replication")));
  return { primary, replica };
}

/** A Redis Cluster whose one node has every slot. */
export async function startRedisCluster() {
  const node = await startRedis({ "cluster-enabled": "yes", "cluster-port": await freePort() });
  await node.command("CLUSTER", "ADDSLOTSRANGE", 0, REDIS_SLOTS - 1);
  await eventually(async () => /cluster_state:ok/.test(await node.command("CLUSTER", "INFO")));
  return node;
}

/**
 * The server has JetStream on. `loseData()` restarts it with an empty disk. With `monitoring`, it
 * serves its figures at `monitorUrl`. With `tls` it speaks nothing else. `settings` are those of
 * its configuration file.
 */
export async function startNats({ token, monitoring = false, tls, settings } = {}) {
  const port = await freePort();
  const folder = temporaryFolder();
  const flags = ["--addr", HOST, "--port", String(port), "--jetstream", "--store_dir", folder];
  if (token) flags.push("--auth", token);
  if (tls) flags.push("--tls", "--tlscert", tls.certificate, "--tlskey", tls.key);
  if (settings) {
    writeFileSync(join(folder, "nats.conf"), JSON.stringify(settings, null, 2));
    flags.push("--config", "nats.conf");
  }
  const monitorPort = monitoring ? await freePort() : undefined;
  if (monitorPort) flags.push("--http_port", String(monitorPort));
  const service = new Service({
    commandLine: ["nats-server", ...flags],
    folder,
    readyText: "Server is ready",
    stopSignal: "SIGINT",
  });
  await service.start();

  const url = `${tls ? "tls" : "nats"}://${HOST}:${port}`;
  return Object.assign(service, {
    port,
    url,
    monitorUrl: monitorPort && `http://${HOST}:${monitorPort}`,
    config: { servers: url, ...(token && { token }) },
    async loseData() {
      await service.kill();
      rmSync(join(folder, "jetstream"), { recursive: true });
      await service.start();
    },
  });
}

/**
 * An address that stands for a server, as a name in DNS does. After `pointAt(other)` new connections
 * go there, and old ones stay where they are. `heard()` gives all that clients have sent, and
 * `connections()` how many there have been.
 */
export async function startAlias(server) {
  let target = server;
  let heard = "";
  let connections = 0;
  const listener = createServer((client) => {
    connections += 1;
    const onward = connect(target.port, HOST);
    client.on("data", (bytes) => (heard += bytes.toString("latin1")));
    for (const [from, to] of [
      [client, onward],
      [onward, client],
    ]) {
      from.on("error", () => to.destroy());
      from.unref().pipe(to);
    }
  });
  await once(listener.listen(0, HOST).unref(), "listening");
  return {
    host: HOST,
    port: listener.address().port,
    pointAt: (other) => (target = other),
    heard: () => heard,
    connections: () => connections,
  };
}
