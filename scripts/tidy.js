// Runs clang-tidy on files in parallel, and skips each that was clean with the same inputs.
// Usage, from the checkout's root: node scripts/tidy.js BUILD_FOLDER FILE...

import { execFileSync, spawn } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { dirname, join, relative, resolve } from "node:path";

import { cacheFolder } from "./cache.js";
import { PrecompiledLibraries } from "./tidy-precompiled.js";

// Newer than the compiler, since it skips the system's headers and so takes less than half the time.
const TIDY = "clang-tidy-22";
const COMPILER_OF_TIDY = "clang++-22";
const PRECOMPILED_HEADER_FLAG = / -Winvalid-pch| -Xclang -include(-pch)? -Xclang ("[^"]*"|\S+)/g;
const PROJECT_INCLUDE = /^\s*#\s*include\s+"([^"]+)"/gm;

const root = process.cwd();
const [buildFolder, ...files] = process.argv.slice(2).map((path) => resolve(path));
const databaseFolder = join(buildFolder, "tidy");
const cleanResults = cacheFolder("tidy");

// Later lines of the version name the machine's processor, which changes no result.
const version = execFileSync(TIDY, ["--version"], { encoding: "utf8" }).match(/.*version.*/)[0];

/**
 * Copies the build's compile commands without the precompiled header, which exists only after a
 * build and would hide a missing include. Returns each file's command.
 */
function writeDatabase() {
  const entries = JSON.parse(readFileSync(join(buildFolder, "compile_commands.json"), "utf8"));
  for (const entry of entries) entry.command = entry.command.replace(PRECOMPILED_HEADER_FLAG, "");
  mkdirSync(databaseFolder, { recursive: true });
  writeFileSync(join(databaseFolder, "compile_commands.json"), JSON.stringify(entries));
  return new Map(entries.map(({ file, command }) => [file, command]));
}

/** Returns the text of a file and of the project headers it includes at any depth, by path. */
function readWithHeaders(file, texts = new Map()) {
  const name = relative(root, file);
  if (texts.has(name)) return texts;
  const text = readFileSync(file, "utf8");
  texts.set(name, text);
  for (const [, include] of text.matchAll(PROJECT_INCLUDE)) {
    const header = [join(dirname(file), include), join(root, "src", include)].find(existsSync);
    if (header) readWithHeaders(header, texts);
  }
  return texts;
}

/** Names the mark that a clean result leaves. The checkout's own path is no part of the name. */
function cleanMark(file, command) {
  const inputs = [
    version,
    readFileSync(".clang-tidy", "utf8"),
    command.replaceAll(root, "."),
    ...readWithHeaders(file),
  ];
  return join(cleanResults, createHash("sha256").update(JSON.stringify(inputs)).digest("hex"));
}

async function runTidy(file, command) {
  const precompiled = await libraries.argumentsFor(command, [...readWithHeaders(file).values()]);
  const tidy = spawn(TIDY, ["--quiet", "-p", databaseFolder, ...precompiled, file]);
  const output = [];
  tidy.stdout.on("data", (chunk) => output.push(chunk));
  tidy.stderr.on("data", (chunk) => output.push(chunk));
  const [code] = await once(tidy, "close");
  return { clean: code === 0, output: Buffer.concat(output) };
}

async function checkFile(file, command) {
  if (!command) {
    console.error(`${relative(root, file)} belongs to no CMake target.`);
    return "failed";
  }
  const mark = cleanMark(file, command);
  if (existsSync(mark)) return "cached";

  const { clean, output } = await runTidy(file, command);
  if (!clean) {
    console.error(`${relative(root, file)}:\n${output}`);
    return "failed";
  }
  // If a file was saved meanwhile, nobody knows which text clang-tidy saw.
  if (cleanMark(file, command) === mark) writeFileSync(mark, "");
  return "clean";
}

const commands = writeDatabase();
const libraries = new PrecompiledLibraries(COMPILER_OF_TIDY, databaseFolder);
const counts = { clean: 0, cached: 0, failed: 0 };
const waiting = files.values();

async function checkWaitingFiles() {
  for (const file of waiting) {
    const outcome = await checkFile(file, commands.get(file));
    counts[outcome] += 1;
  }
}

await Promise.all(Array.from({ length: availableParallelism() }, checkWaitingFiles));
console.error(`${counts.clean} clean, ${counts.cached} unchanged, ${counts.failed} failed`);
process.exitCode = counts.failed > 0 ? 1 : 0;
