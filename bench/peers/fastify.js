// Each workload written by hand in Fastify. Usage: node fastify.js WORKLOAD PORT

import Fastify from "fastify";

import { problemsOf, receiptOf } from "./orders.js";
import { bestSellers } from "./sales.js";

const TEXT = { type: "string" };
const INTEGER = { type: "integer" };
const objectOf = (properties) => ({ type: "object", properties });
const listOf = (items) => ({ type: "array", items });

/** With a response schema, Fastify compiles a serialiser for the reply. */
const replying = (schema) => ({ schema: { response: { 200: schema } } });

const workloads = {
  hello(app) {
    const greeting = objectOf({ message: TEXT, length: INTEGER });
    app.get("/hello/:name", replying(greeting), (request, reply) => {
      const { name } = request.params;
      reply.send({ message: `Hello, ${name}!`, length: name.length });
    });
  },

  logic(app) {
    const receipt = objectOf({
      email: TEXT,
      lines: listOf(objectOf({ sku: TEXT, amount: INTEGER })),
      subtotal: INTEGER,
      discount: INTEGER,
      tax: INTEGER,
      total: INTEGER,
    });
    app.post("/orders", replying(receipt), ({ body: order }, reply) => {
      const problems = problemsOf(order);
      if (problems.length > 0) reply.code(422).send({ problems });
      else reply.send(receiptOf(order));
    });
  },

  heavy(app) {
    const group = objectOf({ product: TEXT, orders: INTEGER, units: INTEGER, revenue: INTEGER });
    app.post("/sales", replying(listOf(group)), (request, reply) => {
      reply.send(bestSellers(request.body.rows));
    });
  },

  async db(app) {
    // Imported here, so that it adds to no other workload's memory or start time.
    const { default: pg } = await import("pg");
    const pool = new pg.Pool({ connectionString: process.env.DATABASE_URL, max: 10 });
    const product = objectOf({
      id: INTEGER,
      name: TEXT,
      price: TEXT,
      stock: INTEGER,
      active: { type: "boolean" },
    });
    app.get("/products/:id", replying(product), async (request) => {
      const { rows } = await pool.query({
        name: "product",
        text: "SELECT * FROM products WHERE id = $1",
        values: [request.params.id],
      });
      return rows[0];
    });
  },
};

const [workload, port] = process.argv.slice(2);
const app = Fastify({ logger: false });
await workloads[workload](app);
await app.listen({ host: "127.0.0.1", port: Number(port) });
