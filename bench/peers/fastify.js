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
};

const [workload, port] = process.argv.slice(2);
const app = Fastify({ logger: false });
await workloads[workload](app);
await app.listen({ host: "127.0.0.1", port: Number(port) });
