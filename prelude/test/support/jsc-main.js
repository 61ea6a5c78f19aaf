// Runs in the `jsc` shell: jsc jsc-main.js -- BUNDLE_FOLDER SCRIPT
// Prints {result} or {error}. The script's input is the runtime's api.
/* global arguments, load, print, readFile, writeFile */
const [folder, source] = arguments;
const loadBundle = (name) => (0, eval)(readFile(`${folder}/${name}.js`));

function report(succeeded, value) {
  print(succeeded ? JSON.stringify({ result: value }) : `{"error":${api.describeError(value)}}`);
}

// The shell has these, and the engine that the server embeds does not.
for (const name of ["atob", "btoa", "setTimeout"]) delete globalThis[name];

const { compile } = loadBundle("compiler");
const api = loadBundle("runtime")({
  loadBundle,
  recordingFlags: new Int32Array(2),
  settle: (run, call, succeeded, value) => report(succeeded, value),
  startFetch: (run, request, body, callback) => Promise.resolve("refused").then(callback),
  startRequest: (run, port, method, args, callback) => Promise.resolve("refused").then(callback),
});
const scope = Object.create(api.scopePrototype);
scope[api.runKey] = 1;

// Only code that is loaded from a file has a name in the shell's stack frames.
const scriptFile = `${folder}/jsrunner_1.value`;
writeFile(scriptFile, JSON.parse(compile(source, "[]")).code);
const script = api.instantiate(load(scriptFile));

// The script is called from a promise, so that this file is not on the stack.
Promise.resolve()
  .then(api.invoke.bind(null, script, scope, api, undefined, 0, api.makeOwn("kv", 1, 1)))
  .then(
    (result) => typeof result === "symbol" || report(true, result),
    (error) => report(false, error),
  );
