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
const api = loadBundle("runtime")({ loadBundle });

class Run {
  /** The arguments of each restore. */
  journal = [];
  outputs = [];

  constructor(scope = Object.create(api.scopePrototype)) {
    this.scope = scope;
    this.heap = api.makeHeap(scope);
  }

  step(output, { input, params, strict = true, shownCharsMax = 1000 } = {}) {
    const texts = this.heap.capture(output, input, params, strict, shownCharsMax);
    this.journal.push([texts[0], texts[1], true]);
    return texts;
  }

  refusal(output) {
    try {
      return `No error, but ${this.step(output)}`;
    } catch (error) {
      return error.message;
    }
  }
}

function recover(journal) {
  const run = new Run();
  run.outputs = journal.map(([output, changes, applies, restartsAfter]) => {
    const value = run.heap.restore(output, changes, applies);
    if (restartsAfter) run.heap.restart();
    return value;
  });
  run.journal = journal.map(([output, changes, applies, restartsAfter], index) => [
    output,
    changes,
    applies,
    restartsAfter || index === journal.length - 1,
  ]);
  run.heap.resume();
  return run;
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

const load = api.instantiate((loadModule) => loadModule);
const tools = { Run, recover, fingerprint, load, loaded, fullGC, nextTurn };
Promise.resolve((0, eval)(source))
  .then((body) => body(tools, JSON.parse(argument)))
  .then(
    (result) => print(JSON.stringify({ result })),
    (error) => print(JSON.stringify({ error: `${error}\n${error.stack}` })),
  );
