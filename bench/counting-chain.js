import { script } from "../tests/support/index.js";

/**
 * Trivial scripts, which give `{left: 0}` only if every one of them ran. Each has a text of its
 * own, as real scripts do, so that none can share another's compiled code.
 */
export function countingChain(length) {
  const countDown = (_, step) =>
    script(`const left${step} = input.left - 1; return { left: left${step} };`);
  const first = script(`return { left: ${length - 1} };`);
  return [first, ...Array.from({ length: length - 1 }, countDown)];
}
