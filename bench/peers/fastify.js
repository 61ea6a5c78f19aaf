// Each workload written by hand in Fastify. Usage: node fastify.js WORKLOAD PORT

import Fastify from "fastify";

const workloads = {
  hello(app) {
    // With a response schema, Fastify compiles a serialiser for the reply.
    const greeting = {
      type: "object",
      properties: { message: { type: "string" }, length: { type: "integer" } },
    };
    app.get("/hello/:name", { schema: { response: { 200: greeting } } }, (request, reply) => {
      const { name } = request.params;
      reply.send({ message: `Hello, ${name}!`, length: name.length });
    });
  },

  async db(app) {
    // Imported here, so that it adds to no other workload's memory or start time.
    const { default: pg } = await import("pg");
    const pool = new pg.Pool({ connectionString: process.env.DATABASE_URL, max: 10 });
    const product = {
      type: "object",
      properties: {
        id: { type: "integer" },
        name: { type: "string" },
        price: { type: "string" },
        stock: { type: "integer" },
        active: { type: "boolean" },
      },
    };
    app.get("/products/:id", { schema: { response: { 200: product } } }, async (request) => {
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
