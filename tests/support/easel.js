import {
  appendFileSync,
  copyFileSync,
  existsSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";

import { cleanEnvironment, easelBinary, runEasel } from "./binary.js";
import { temporaryFolder } from "./cleanup.js";
import { clusterTable, createClusterStore, suiteServices } from "./cluster-store.js";
import { childrenOf } from "./proc.js";
import { Program } from "./program.js";
import { assertAsDeclared } from "./result-schemas.js";
import { eventually, WAIT_MS_MAX } from "./waiting.js";

const ANY_LOOPBACK_PORT = "127.0.0.1:0";
// The benchmark uses this harness too, and must not time its checks.
const IS_UNDER_TEST = process.env.NODE_TEST_CONTEXT !== undefined;
const LOG_CHARS_IN_ERROR_MAX = 4000;
export const FILES_THAT_NODES_SHARE = ["secret.key", "admin.token", "agent.token"];

/**
 * Starts a server on free ports and a new data folder, and waits until it is ready.
 *
 * - `data`: a data folder to use in place of a new one
 * - `toml`: the text of easel.toml
 * - `args`, `env`: more flags for `easel serve`, and more environment variables
 * - `workers`: 1 by default
 * - `examples`: whether the first start adds the example routes; false by default
 * - `clusterSettings`: the keys of `[cluster]`, which make the server a node
 *
 * Under `./dev test --cluster` the server is the first node of a new cluster, with `peers` more
 * nodes beside it (none by default). With `alone` it is a single server there too.
 */
export async function startEasel({ alone = false, peers = 0, data, ...options } = {}) {
  const services = alone || options.clusterSettings ? undefined : suiteServices();
  if (services) options.clusterSettings = (await createClusterStore(services)).settings;
  const easel = new Easel();
  if (data) easel.data = data;
  await easel.restart(options);
  for (let count = 0; services && count < peers; count += 1) await joinEasel(easel, options);
  return easel;
}

/** Starts a server whose new folder has copies of the key and the tokens of the node `first`. */
export async function joinEasel(first, options) {
  const easel = new Easel();
  for (const name of FILES_THAT_NODES_SHARE) {
    const original = join(first.data, name);
    if (existsSync(original)) copyFileSync(original, join(easel.data, name));
  }
  await easel.restart(options);
  return easel;
}

/** A server and its data folder. The ports, and so the URLs, change with each restart. */
class Easel {
  data = temporaryFolder();
  routesUrl;
  adminUrl;
  adminToken;
  agentToken;
  isToldToStop = false;
  #options = {};
  #program;
  #earlierLog = "";

  get pid() {
    return this.#program.pid;
  }

  /** The keys of its `[cluster]`, or `undefined` for a single server. */
  get clusterSettings() {
    return this.#options.clusterSettings;
  }

  /** All that the server wrote to stderr, across restarts. */
  get log() {
    return this.#earlierLog + (this.#program?.stderr ?? "");
  }

  /** What the latest start wrote to stdout. */
  get stdout() {
    return this.#program.stdout;
  }

  workerPids() {
    return childrenOf(this.pid);
  }

  /** Returns a tool's result, and throws if the call is refused. */
  async call(tool, args = {}, token = this.adminToken) {
    const { status, text } = await this.#postTool(tool, args, token);
    if (status < 200 || status >= 300) throw new Error(`${tool} answered ${status}: ${text}`);
    const result = JSON.parse(text);
    if (IS_UNDER_TEST) assertAsDeclared(tool, result);
    return result;
  }

  /** Returns the text with which a call is refused. It is for tests of that wording. */
  async refusal(tool, args, token) {
    return (await this.refused(tool, args, token)).error;
  }

  /** Returns `{code, field, block, problems, ...}` of a refusal, and throws on any other outcome. */
  async refused(tool, args = {}, token = this.adminToken) {
    const { status, text } = await this.#postTool(tool, args, token);
    if (status < 400 || status >= 500) {
      throw new Error(`${tool} should have been refused, but answered ${status}: ${text}`);
    }
    return JSON.parse(text);
  }

  /** Fetches a production route. Beside fetch's own options, `json` sends a value as the body. */
  fetch(path, options) {
    return this.#fetch(this.routesUrl, path, options);
  }

  /** Fetches a development route, as the agent unless `token` is given. */
  fetchDev(path, { token = this.agentToken, ...options } = {}) {
    const headers = new Headers(options.headers);
    headers.set("x-easel-dev-token", token);
    return this.fetchAdmin(`/_/dev${path}`, { ...options, headers });
  }

  /** Fetches from the admin port, with no token unless `token` is given. */
  fetchAdmin(path, { token, ...options } = {}) {
    const headers = new Headers(options.headers);
    if (token) headers.set("authorization", `Bearer ${token}`);
    return this.#fetch(this.adminUrl, path, { ...options, headers });
  }

  /** Runs an `easel` command on this server's data folder, as `runEasel` does. */
  cli(args, { env, ...options } = {}) {
    return runEasel(args, { ...options, env: { EASEL_DATA: this.data, ...env } });
  }

  /** Asks the server to shut down, and waits for it and its workers. Returns `{code, signal}`. */
  stop(signal = "SIGTERM") {
    this.isToldToStop = true;
    return this.#program.stop(signal);
  }

  /** Ends the supervisor as a crash would. */
  kill() {
    return this.stop("SIGKILL");
  }

  /** Changes options for the next start, and writes easel.toml for commands to read meanwhile. */
  configure(changedOptions) {
    const { toml, clusterSettings } = Object.assign(this.#options, changedOptions);
    const file = join(this.data, "easel.toml");
    if (toml !== undefined || clusterSettings) writeFileSync(file, toml ?? "", { mode: 0o600 });
    if (clusterSettings) appendFileSync(file, `\n${clusterTable(clusterSettings)}`);
  }

  /** Stops the server if it runs, and starts it on the same data, with any options changed. */
  async restart(changedOptions = {}) {
    await this.#program?.stop();
    this.isToldToStop = false;
    this.#earlierLog = this.log;
    this.configure(changedOptions);
    const { args = [], env, workers = 1, examples = false } = this.#options;

    rmSync(join(this.data, "server.json"), { force: true });
    const flags = [
      ["--data", this.data],
      ["--listen", ANY_LOOPBACK_PORT],
      ["--admin", ANY_LOOPBACK_PORT],
      ["--workers", String(workers)],
      examples ? [] : ["--no-examples"],
      args,
    ].flat();
    this.#program = new Program(easelBinary(), ["serve", ...flags], { env: cleanEnvironment(env) });

    const { routes, admin } = await this.#addressesWhenReady();
    this.routesUrl = new URL(routes).origin;
    this.adminUrl = new URL(admin).origin;
    this.adminToken ??= this.#read("admin.token").trim();
    this.agentToken ??= this.#read("agent.token").trim();
  }

  async #addressesWhenReady() {
    let addresses;
    try {
      addresses = await eventually(() =>
        this.#program.running ? JSON.parse(this.#read("server.json")) : undefined,
      );
    } catch (error) {
      await this.kill();
      throw this.#errorWithLog("Easel did not get ready in time", error);
    }
    if (addresses) return addresses;
    const { code, signal } = await this.#program.ended();
    throw this.#errorWithLog(`Easel ended with ${signal ?? `code ${code}`} before it was ready`);
  }

  #read(name) {
    return readFileSync(join(this.data, name), "utf8");
  }

  async #postTool(tool, json, token) {
    const reply = await this.fetchAdmin(`/api/tools/${tool}`, { json, token });
    return { status: reply.status, text: await reply.text() };
  }

  async #fetch(origin, path, { json, ...options } = {}) {
    const headers = new Headers(options.headers);
    const defaults = { redirect: "manual", signal: AbortSignal.timeout(WAIT_MS_MAX) };
    if (json !== undefined) {
      Object.assign(defaults, { method: "POST", body: JSON.stringify(json) });
      if (!headers.has("content-type")) headers.set("content-type", "application/json");
    }
    try {
      return await fetch(origin + path, { ...defaults, ...options, headers });
    } catch (error) {
      throw this.#errorWithLog(`${path} got no reply (${(error.cause ?? error).message})`, error);
    }
  }

  #errorWithLog(message, cause) {
    const log = this.log.slice(-LOG_CHARS_IN_ERROR_MAX);
    return new Error(`${message}. The server's log ends:\n${log}`, { cause });
  }
}
