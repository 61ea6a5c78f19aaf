const CALLS_AT_ONCE = 32;

/** Calls `action` with each number from 1 to `count`, several at a time. */
export async function inParallel(count, action) {
  let taken = 0;
  async function work() {
    while (taken < count) await action((taken += 1));
  }
  await Promise.all(Array.from({ length: CALLS_AT_ONCE }, work));
}

async function millisecondsOf(action) {
  const started = performance.now();
  await action();
  return performance.now() - started;
}

async function repeatFor(seconds, action) {
  const end = performance.now() + seconds * 1000;
  const times = [];
  do times.push(await millisecondsOf(action));
  while (performance.now() < end);
  return times;
}

/** Warms up, then returns each call's time in ms. `shares` such actions divide the seconds. */
export async function timeRepeatedly(action, { warmup, seconds }, shares) {
  await repeatFor(warmup / shares, action);
  return repeatFor(seconds / shares, action);
}
