import { createScriptRoute, publish } from "../../tests/support/index.js";

const GREET = `
  const name = getRouteParam("name");
  return { message: \`Hello, \${name}!\`, length: name.length };
`;

export default {
  description: "GET /hello/:name, where one script builds a small object",
  path: "/hello/Ada",
  alsoCompared: [
    { path: "/hello/Grace%20Hopper" },
    { path: "/hello/Zo%C3%AB" },
    { path: "/hello/%22quoted%22" },
  ],

  async build(easel) {
    await publish(easel, await createScriptRoute(easel, GREET, { path: "/hello/:name" }));
  },
};
