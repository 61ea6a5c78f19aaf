// Each workload written by hand for Bun. Usage: bun bun.js WORKLOAD PORT

import { serve, SQL } from "bun";

import { problemsOf, receiptOf } from "./orders.js";
import { bestSellers } from "./sales.js";

const workloads = {
  hello: () => ({
    "/hello/:name": {
      GET(request) {
        const { name } = request.params;
        return Response.json({ message: `Hello, ${name}!`, length: name.length });
      },
    },
  }),

  logic: () => ({
    "/orders": {
      async POST(request) {
        const order = await request.json();
        const problems = problemsOf(order);
        if (problems.length > 0) return Response.json({ problems }, { status: 422 });
        return Response.json(receiptOf(order));
      },
    },
  }),

  heavy: () => ({
    "/sales": {
      async POST(request) {
        const { rows } = await request.json();
        return Response.json(bestSellers(rows));
      },
    },
  }),

  db() {
    // The client prepares and pipelines its statements by default.
    const sql = new SQL({ url: process.env.DATABASE_URL, max: 10 });
    return {
      "/products/:id": {
        async GET(request) {
          const [product] = await sql`SELECT * FROM products WHERE id = ${request.params.id}`;
          return Response.json(product);
        },
      },
    };
  },
};

const [workload, port] = process.argv.slice(2);
serve({
  hostname: "127.0.0.1",
  port: Number(port),
  development: false,
  routes: workloads[workload](),
});
