// Canvases to start from. Each runs as it is, with no account, key or setting.

import type { Template } from "../items/new-item-dialog";

function addAfter(from: string, ref: string, type: string, data: object): object {
  return { op: "add_block", ref, type, data, connect_from: { from } };
}

function script(blockName: string, value: string): object {
  return { blockName, value };
}

export const TEMPLATES: (Template & { about: string })[] = [
  {
    kind: "route",
    about: "A route that remembers a number between requests.",
    fields: { name: "Count visits", method: "GET", path: "/visits" },
    ops: [
      { op: "disconnect", from: "entrypoint_1", to: "response_1" },
      addAfter("entrypoint_1", "count", "kv_operations", {
        connection: "cache",
        blockName: "Count",
        operation: "incr",
        key: "visits",
      }),
      { op: "connect", from: "count", to: "response_1" },
    ],
  },
  {
    kind: "flow",
    about: "A flow that waits for a person to edit and approve a text.",
    fields: { name: "Approve a reply" },
    ops: [
      {
        op: "add_block",
        ref: "write",
        type: "jsrunner",
        data: script("Write a reply", 'return `Thank you, ${input?.name ?? "friend"}!`;'),
      },
      addAfter("write", "ask", "gate", { message: "js: return input", editable: true }),
      addAfter("ask", "use", "jsrunner", script("Use the reply", "return { approved: input };")),
    ],
  },
  {
    kind: "workflow",
    about: "A workflow that goes through a list, item by item.",
    fields: { name: "Total an order" },
    ops: [
      addAfter(
        "entrypoint_1",
        "lines",
        "jsrunner",
        script(
          "Order lines",
          "return [\n  { price: 4, count: 2 },\n  { price: 15, count: 1 },\n];",
        ),
      ),
      addAfter("lines", "each", "foreachloop", { useParam: true, collect: true }),
      addAfter(
        "each.executor",
        "cost",
        "jsrunner",
        script("Cost of a line", "return input.price * input.count;"),
      ),
      addAfter(
        "each.source",
        "sum",
        "jsrunner",
        script("Add up", "return { total: input.reduce((sum, cost) => sum + cost, 0) };"),
      ),
    ],
  },
];
