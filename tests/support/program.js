import { spawn } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";

import { atExit } from "./cleanup.js";
import { descendantsOf, signalIfThere } from "./proc.js";
import { inTime } from "./waiting.js";

const OUTPUT_CHARS_MAX = 16 * 1024 * 1024;

/**
 * A child process whose output is kept in `stdout` and `stderr`. It never holds this process open,
 * and is killed with its descendants when this process ends.
 */
export class Program {
  stdout = "";
  stderr = "";
  #child;
  #closed;

  constructor(command, args, { env, cwd, input } = {}) {
    this.name = [command, ...args].join(" ");
    this.#child = spawn(command, args, { env, cwd });
    this.#child.on("error", (error) => (this.stderr += `${error.message}\n`));
    this.#closed = new Promise((resolve) => {
      this.#child.on("close", (code, signal) => resolve({ code, signal }));
    });
    this.#child.on(
      "exit",
      atExit(() => this.#killWithDescendants()),
    );
    this.#child.unref();

    this.#capture("stdout");
    this.#capture("stderr");
    // A program is free to end without reading its input.
    this.#child.stdin.on("error", () => {});
    this.#child.stdin.end(input);
  }

  get pid() {
    return this.#child.pid;
  }

  get running() {
    return this.#child.exitCode === null && this.#child.signalCode === null;
  }

  /** Waits until the program has ended and all its output is in. Returns `{code, signal}`. */
  async ended(timeoutMs) {
    try {
      return await inTime(`${this.name} and its children to end`, this.#closed, timeoutMs);
    } catch (error) {
      this.#killWithDescendants();
      throw new Error(`${error.message} It printed:\n${this.stderr}`, { cause: error });
    }
  }

  /** Signals the program alone, not its children, and waits for its end. */
  stop(signal = "SIGTERM") {
    this.#child.kill(signal);
    return this.ended();
  }

  #capture(name) {
    const stream = this.#child[name];
    stream.setEncoding("utf8");
    stream.on("data", (text) => (this[name] = (this[name] + text).slice(-OUTPUT_CHARS_MAX)));
    stream.unref();
  }

  #killWithDescendants() {
    if (!this.running || this.pid === undefined) return;
    for (const pid of [this.pid, ...descendantsOf(this.pid)]) signalIfThere(pid, "SIGKILL");
  }
}

/** Runs a program to its end. Returns `{code, signal, stdout, stderr}`. */
export async function runProgram(command, args, { timeoutMs, ...options } = {}) {
  const program = new Program(command, args, options);
  const { code, signal } = await program.ended(timeoutMs);
  return { code, signal, stdout: program.stdout, stderr: program.stderr };
}

/** Writes a program that runs `script` in /bin/sh, and returns its path. */
export function writeProgram(folder, name, script) {
  const path = join(folder, name);
  writeFileSync(path, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return path;
}

export const shellQuoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;
