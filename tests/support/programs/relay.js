// The body of every fake program: `relay.js URL NAME [ARGUMENT...]`. It tells the test at URL how
// it was called, and does as the answer says.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { request } from "node:http";
import { json, text } from "node:stream/consumers";

const CHILD_SECONDS = "120";

const [url, name, ...args] = process.argv.slice(2);

async function report(facts) {
  const outgoing = request(url, { method: "POST", agent: false });
  outgoing.end(JSON.stringify(facts));
  const [response] = await once(outgoing, "response");
  return json(response);
}

const call = {
  name,
  args,
  stdin: args.includes("--version") ? "" : await text(process.stdin),
  env: process.env,
  cwd: process.cwd(),
  files: readdirSync("."),
  pid: process.pid,
};

let answer = await report(call);
if (answer.startChild) {
  const child = spawn("sleep", [CHILD_SECONDS], { stdio: "inherit", ...answer.startChild });
  child.unref();
  answer = await report({ ...call, childPid: child.pid });
}
process.stdout.write(answer.stdout ?? "");
process.stderr.write(answer.stderr ?? "");
process.exitCode = answer.code ?? 0;
