// Each workload as a Node-RED flow. Usage: node node-red.js WORKLOAD PORT

import { mkdirSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

const SETTINGS = fileURLToPath(new URL("node-red-settings.cjs", import.meta.url));
const USER_FOLDER = fileURLToPath(new URL("node-red-data", import.meta.url));

const listen = (method, url) => ({ type: "http in", method, url });
const run = (func) => ({ type: "function", outputs: 1, func });
const respond = (statusCode) => ({ type: "http response", statusCode });

/** Wires each node's first output to the next node, and its second to the chain `otherwise`. */
function chain(prefix, nodes) {
  return nodes.flatMap(({ otherwise = [], ...node }, index) => {
    const id = `${prefix}${index}`;
    const branch = chain(`${id}_`, otherwise);
    const next = index + 1 < nodes.length ? [[`${prefix}${index + 1}`]] : [];
    const wires = branch.length > 0 ? [...next, [branch[0].id]] : next;
    return [{ ...node, id, z: "tab", x: 0, y: 0, wires }, ...branch];
  });
}

const workloads = {
  hello: [
    listen("get", "/hello/:name"),
    run(`
      const { name } = msg.req.params;
      msg.payload = { message: \`Hello, \${name}!\`, length: name.length };
      return msg;
    `),
    respond(200),
  ],

  logic: [
    listen("post", "/orders"),
    run(`
      const { customer, items } = msg.payload;
      const problems = [];
      if (!customer?.email?.includes("@")) problems.push("The customer needs an email address.");
      if (!items?.length) problems.push("The order needs an item.");
      else if (!items.every((item) => item.quantity > 0)) problems.push("A quantity is below 1.");
      msg.problems = problems;
      return msg;
    `),
    {
      type: "switch",
      property: "problems",
      propertyType: "msg",
      rules: [{ t: "empty" }, { t: "else" }],
      checkall: "false",
      outputs: 2,
      otherwise: [run("msg.payload = { problems: msg.problems }; return msg;"), respond(422)],
    },
    run(`
      msg.lines = msg.payload.items.map(({ sku, quantity, price }) => (
        { sku, amount: quantity * price }
      ));
      msg.subtotal = msg.lines.reduce((sum, line) => sum + line.amount, 0);
      return msg;
    `),
    run(`
      msg.discount = msg.payload.customer.tier === "gold" ? Math.round(msg.subtotal * 0.1) : 0;
      return msg;
    `),
    run(`
      const { payload, lines, subtotal, discount } = msg;
      const tax = Math.round((subtotal - discount) * 0.2);
      const total = subtotal - discount + tax;
      msg.payload = { email: payload.customer.email, lines, subtotal, discount, tax, total };
      return msg;
    `),
    respond(200),
  ],

  heavy: [
    listen("post", "/sales"),
    run(`
      const groups = new Map();
      for (const { product, quantity, price } of msg.payload.rows) {
        let group = groups.get(product);
        if (!group) groups.set(product, (group = { product, orders: 0, units: 0, revenue: 0 }));
        group.orders += 1;
        group.units += quantity;
        group.revenue += quantity * price;
      }
      msg.payload = [...groups.values()].sort((a, b) => b.revenue - a.revenue);
      return msg;
    `),
    respond(200),
  ],

  db: [
    listen("get", "/products/:id"),
    run(`
      const { rows } = await global.get("pool").query({
        name: "product",
        text: "SELECT * FROM products WHERE id = $1",
        values: [msg.req.params.id],
      });
      msg.payload = rows[0];
      return msg;
    `),
    respond(200),
  ],
};

const [workload, port] = process.argv.slice(2);
const flow = [{ id: "tab", type: "tab" }, ...chain("node", workloads[workload])];
mkdirSync(USER_FOLDER, { recursive: true });
writeFileSync(`${USER_FOLDER}/flows.json`, JSON.stringify(flow));

// Node-RED's own program reads its flags from here.
process.argv.splice(2, 2, "--settings", SETTINGS, "--userDir", USER_FOLDER, "--port", port);
await import("node-red/red.js");
