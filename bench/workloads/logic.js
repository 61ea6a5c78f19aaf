import { block, respond, routeOf } from "../../tests/support/chains.js";
import { publish, script } from "../../tests/support/index.js";

const ORDER = {
  customer: { email: "ada@example.com", tier: "gold" },
  items: [
    { sku: "EASEL-OAK", quantity: 1, price: 12900 },
    { sku: "CANVAS-40", quantity: 4, price: 1150 },
    { sku: "BRUSH-SET", quantity: 2, price: 2399 },
    { sku: "OIL-BLUE", quantity: 3, price: 875 },
    { sku: "PALETTE", quantity: 1, price: 1425 },
  ],
};

const CHECK = `
  const { customer, items } = input;
  const problems = [];
  if (!customer?.email?.includes("@")) problems.push("The customer needs an email address.");
  if (!items?.length) problems.push("The order needs an item.");
  else if (!items.every((item) => item.quantity > 0)) problems.push("A quantity is below 1.");
  return { customer, items, problems };
`;
const PRICE = `
  const lines = input.items.map(({ sku, quantity, price }) => ({ sku, amount: quantity * price }));
  const subtotal = lines.reduce((sum, line) => sum + line.amount, 0);
  return { customer: input.customer, lines, subtotal };
`;
const DISCOUNT = `
  const discount = input.customer.tier === "gold" ? Math.round(input.subtotal * 0.1) : 0;
  return { ...input, discount };
`;
const RECEIPT = `
  const { customer, lines, subtotal, discount } = input;
  const tax = Math.round((subtotal - discount) * 0.2);
  const total = subtotal - discount + tax;
  return { email: customer.email, lines, subtotal, discount, tax, total };
`;

const IS_VALID = { lhs: "js: return input.problems.length", operator: "eq", rhs: 0 };
const CANVAS = [
  script(CHECK),
  block(
    "if",
    { conditions: [IS_VALID] },
    {
      success: [script(PRICE), script(DISCOUNT), script(RECEIPT), respond()],
      failure: [script("return { problems: input.problems };"), respond("422")],
    },
  ),
];

const path = "/orders";
const changedOrder = (changes) => ({ path, body: JSON.stringify({ ...ORDER, ...changes }) });

export default {
  description: "POST /orders, an order of 5 items through four scripts and an if",
  path,
  body: JSON.stringify(ORDER),
  alsoCompared: [
    changedOrder({ customer: { email: "zoë@example.com" } }),
    { ...changedOrder({ customer: {}, items: [] }), status: 422 },
    { ...changedOrder({ items: [{ sku: "PALETTE", quantity: 0, price: 1425 }] }), status: 422 },
  ],

  async build(easel) {
    const route = await routeOf(easel, CANVAS, { method: "POST", path });
    await publish(easel, route);
    return route;
  },
};
