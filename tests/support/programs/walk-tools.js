// Makes every call of tool-calls.js as a viewer and as an agent, and prints the replies as JSON.

import { eventually } from "../index.js";
import { agent, CALLS, easel, viewer } from "../tool-calls.js";

// Workers report their traffic a little later. Three routes have had a request.
await eventually(async () => (await easel.call("get_route_traffic")).routes.length === 3);

const all = Object.entries(CALLS);
const reads = all.filter(([tool]) => /^(get|list|export)_/.test(tool));
const replies = [];

for (const [role, token, tools] of [
  ["viewer", viewer, all],
  ["agent", agent, all],
  ["agent, afterwards", agent, reads],
  ["viewer, afterwards", viewer, reads],
]) {
  for (const [tool, calls] of tools) {
    for (const { args } of calls) {
      const reply = await easel.fetchAdmin(`/api/tools/${tool}`, { json: args, token });
      replies.push({ role, tool, status: reply.status, body: await reply.json() });
    }
  }
}

await easel.stop();
process.stdout.write(JSON.stringify(replies), () => process.exit());
