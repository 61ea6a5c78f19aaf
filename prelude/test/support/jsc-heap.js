// Runs in the `jsc` shell: jsc jsc-heap.js -- BUNDLE_FOLDER FUNCTION ARGUMENT_AS_JSON
// Calls the function with the tools below and the argument, and prints its result as JSON.
/* global arguments, fullGC, print, readFile */
const [folder, source, argument] = arguments;
const loaded = [];

function loadBundle(name) {
  loaded.push(name);
  return (0, eval)(readFile(`${folder}/${name}.js`));
}

const startTimer = setTimeout;
const nextTurn = () => new Promise((resolve) => startTimer(resolve, 0));

for (const name of ["atob", "btoa", "setTimeout"]) delete globalThis[name];
const host = { loadBundle, recordingFlags: new Int32Array(2) };
const api = loadBundle("runtime")(host);

/**
 * Restores the captures into a new scope. `skipped` lists the indexes of those whose changes do not
 * count, and `restartAt` is the index of the first one that was written after a recovery.
 */
function restore(captures, { skipped = [], restartAt } = {}) {
  const scope = Object.create(api.scopePrototype);
  const heap = api.makeHeap(scope);
  const outputs = captures.map(([output, changes], index) => {
    if (index === restartAt) heap.restart();
    return heap.restore(output, changes, !skipped.includes(index));
  });
  return { scope, heap, outputs };
}

/**
 * Two values have the same fingerprint if they are equal in content, order, classes and aliasing.
 */
function fingerprint(root) {
  const numbers = new Map();
  function describe(value) {
    if (typeof value !== "object" || value === null) {
      return `${typeof value} ${Object.is(value, -0) ? "-0" : String(value)}`;
    }
    if (numbers.has(value)) return `#${numbers.get(value)}`;
    numbers.set(value, numbers.size);
    const name = Object.getPrototypeOf(value)?.constructor?.name;
    return `${name}(${partsOf(value).map(describe).join()})`;
  }
  return describe(root);
}

function partsOf(value) {
  if (value instanceof Map) return [...value].flat();
  if (value instanceof Set) return [...value];
  if (value instanceof Date) return [value.getTime()];
  if (value instanceof RegExp) return [String(value), value.lastIndex];
  if (value[api.bytesKey])
    return [...value[api.bytesKey], value.type, value.name, value.lastModified];
  if (/^URL/.test(value[Symbol.toStringTag])) return [String(value)];
  if (value.$isDayjsObject) return [value.format(), value.valueOf()];
  const fields = Object.entries(value).flat();
  if (value instanceof Error) return [String(value), value.stack, value.cause, ...fields];
  return Array.isArray(value) ? [value.length, ...fields] : fields;
}

const tools = { restore, fingerprint, host, loaded, fullGC, nextTurn };
Promise.resolve((0, eval)(source))
  .then((body) => body(tools, JSON.parse(argument)))
  .then(
    (result) => print(JSON.stringify({ result })),
    (error) => print(JSON.stringify({ error: `${error}\n${error.stack}` })),
  );
