// The `logic` workload's steps, for the peers that are written by hand.

export function problemsOf(order) {
  const problems = [];
  if (!order.customer?.email?.includes("@")) problems.push("The customer needs an email address.");
  if (!order.items?.length) problems.push("The order needs an item.");
  else if (!order.items.every((item) => item.quantity > 0)) problems.push("A quantity is below 1.");
  return problems;
}

export function receiptOf({ customer, items }) {
  const lines = items.map(({ sku, quantity, price }) => ({ sku, amount: quantity * price }));
  const subtotal = lines.reduce((sum, line) => sum + line.amount, 0);
  const discount = customer.tier === "gold" ? Math.round(subtotal * 0.1) : 0;
  const tax = Math.round((subtotal - discount) * 0.2);
  return {
    email: customer.email,
    lines,
    subtotal,
    discount,
    tax,
    total: subtotal - discount + tax,
  };
}
