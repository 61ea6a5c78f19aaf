// The `heavy` workload's steps, for the peers that are written by hand.

export function bestSellers(rows) {
  const groups = new Map();
  for (const { product, quantity, price } of rows) {
    let group = groups.get(product);
    if (!group) groups.set(product, (group = { product, orders: 0, units: 0, revenue: 0 }));
    group.orders += 1;
    group.units += quantity;
    group.revenue += quantity * price;
  }
  return [...groups.values()].sort((a, b) => b.revenue - a.revenue);
}
