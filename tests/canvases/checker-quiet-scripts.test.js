// Scripts that are correct draw no warning, in whatever style they are written.

import { test } from "node:test";

import { respond } from "../support/chains.js";
import { assertCorrect } from "../support/checker.js";
import { script, startEasel } from "../support/index.js";
import { listOf, node, object, optional } from "../support/schema-nodes.js";

const easel = await startEasel();

const BODY = { name: "Ada", ship: { zip: "100" }, items: [{ sku: "a" }], meta: { any: 1 } };
const bodySchema = object({
  name: node("str"),
  seats: optional(node("int"), 2),
  coupon: optional(node("str")),
  ship: object({ zip: node("str") }),
  items: listOf(object({ sku: node("str") })),
  meta: node("object"),
});

// A script that gets BODY, checked by `bodySchema`, and what it returns.
const SCRIPTS = [
  ["return [input.seats, input.ship.zip, input.items[0].sku]", [2, "100", "a"]],
  ["return input.coupon", null],
  ["return input.meta.any", 1],
  ["return [input.name.length, input.name[0], input.items.at(-1).sku]", [3, "A", "a"]],
  ["return input.items.map((input) => input.sku)", ["a"]],
  ["return input.items.toSorted().findLast(Boolean).sku", "a"],
  ["const field = 'name'; return input[field]", "Ada"],
  [
    "const { name, ship: { zip }, page = 1, ...rest } = input; return [name, zip, page, rest.seats]",
    ["Ada", "100", 1, 2],
  ],
  ["const [first] = input.items; return first.sku", "a"],
  ["return input.referrer ?? 'none'", "none"],
  ["return input.coupon ?? input.voucher ?? 'none'", "none"],
  ["return input.referrer?.id || 0", 0],
  ["return input.ship.floor ? input.ship.floor : 0", 0],
  ["if (!input.referrer) return 0; return input.referrer", 0],
  ["return typeof input.page === 'number' ? input.page : 1", 1],
  ["return 'page' in input ? input.page : 1", 1],
  ["return Object.hasOwn(input, 'page') ? input.page : 1", 1],
  ["return Array.isArray(input.tags) ? input.tags : []", []],
  ["try { return input.referrer.id } catch { return 0 }", 0],
  ["input.total = 3; return input.total", 3],
  ["input.ship.floor ??= 1; return input.ship.floor", 1],
  ["input = { total: 3 }; return input.total", 3],
  ["Object.assign(input, { total: 3 }); return input.total", 3],
  ["const order = input; order.total = 3; return input.total", 3],
  ["for (const item of input.items) item.price = 3; return input.items[0].price", 3],
  ["const price = (order) => { order.total = 3 }; price(input); return input.total", 3],
  ["import _ from 'underscore'; _.defaults(input, { page: 1 }); return input.page", 1],
  ["input.items.push({ price: 3 }); return input.items[1].price", 3],
  ["if (input.name) { return 1 } else { throw new Error('No name') }", 1],
  ["switch (input.name) { case 'Ada': return 1; default: return 2 }", 1],
  ["return await (async () => { return input.name })()", "Ada"],
  ["outputs = { total: 3 }; return outputs.total", 3],
  ["return outputs?.user ?? 'nobody'", "nobody"],
  ["const outputs = { total: 3 }; return outputs.total", 3],
];

for (const [source, expected] of SCRIPTS) {
  test(`says nothing of: ${source}`, () =>
    assertCorrect(easel, [script(source), respond()], [[BODY, expected]], { bodySchema }));
}
