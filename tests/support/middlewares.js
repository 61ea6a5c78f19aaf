// Makes middlewares from chains, as `chains.js` describes them.

import { customBlockOf } from "./chains.js";
import { uniqueName } from "./names.js";
import { commit, promote } from "./releases.js";

/** One block for each chain. Returns `{kind, id, name, blocks}`. */
export async function middlewareOf(easel, ...chains) {
  const blocks = [];
  for (const each of chains) {
    const { chain, onError } = Array.isArray(each) ? { chain: each } : each;
    blocks.push(await customBlockOf(easel, chain, { usage: "middleware", onError }));
  }
  const name = uniqueName("middleware");
  const { id } = await easel.call("save_middleware", { name, blocks: blocks.map(({ id }) => id) });
  return { kind: "middleware", id, name, blocks };
}

/** Commits and promotes its blocks, and then the middleware. */
export async function publishMiddleware(easel, middleware) {
  for (const item of [...middleware.blocks, middleware]) {
    const deployment = await promote(easel, item, await commit(easel, item));
    if (deployment.status !== "live") throw new Error(`Not live: ${JSON.stringify(deployment)}`);
  }
}
