import { createRoute, publish, script } from "../../tests/support/index.js";

const PRODUCTS = 50;
const REGIONS = ["north", "south", "east", "west"];

const GROUP = `
  const groups = new Map();
  for (const { product, quantity, price } of input.rows) {
    let group = groups.get(product);
    if (!group) groups.set(product, (group = { product, orders: 0, units: 0, revenue: 0 }));
    group.orders += 1;
    group.units += quantity;
    group.revenue += quantity * price;
  }
  return [...groups.values()];
`;
const SORT = "return input.sort((a, b) => b.revenue - a.revenue);";

/** A row takes about 100 bytes. */
function sales(count) {
  const rows = Array.from({ length: count }, (_, index) => ({
    id: 10_000 + index,
    product: `product-${(index * 7) % PRODUCTS}`,
    region: REGIONS[index % REGIONS.length],
    date: `2025-03-${10 + (index % 19)}`,
    quantity: 1 + (index % 9),
    price: 1000 + ((index * 7919) % 9000),
  }));
  return JSON.stringify({ rows });
}

const path = "/sales";

export default {
  description: "POST /sales, 100 KB in 1,000 rows, grouped and sorted",
  path,
  body: sales(1000),
  alsoCompared: [
    { path, body: sales(0) },
    { path, body: sales(73) },
  ],

  async build(easel) {
    const blocks = [script(GROUP), script(SORT)];
    await publish(easel, await createRoute(easel, { method: "POST", path, blocks }));
  },
};
