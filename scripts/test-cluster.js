// Usage: node scripts/test-cluster.js [FLAG...] FILE...
// Does what `node --test` does, with every server that the tests start as a node of a cluster. The
// files share one PostgreSQL and one NATS.
import { spawn } from "node:child_process";
import { once } from "node:events";

import { atExit } from "../tests/support/cleanup.js";
import { startClusterServices, suiteEnvironment } from "../tests/support/cluster-store.js";

const env = { ...process.env, ...suiteEnvironment(await startClusterServices()) };
const args = ["--test", ...process.argv.slice(2)];
const tests = spawn(process.execPath, args, { env, stdio: "inherit" });
atExit(() => tests.kill());

const [code] = await once(tests, "exit");
process.exitCode = code ?? 1;
