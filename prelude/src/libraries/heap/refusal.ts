// Tells the user where a value is that cannot be kept. No capture that succeeds pays for this.
import { readContent, type Content, type Entries, type Entry } from "./content";
import { depthMax, isObject } from "./format";

const advice = "Keep only data in variables and outputs.";
const pathStepsMax = 12;

export const tooDeep =
  `is nested deeper than ${depthMax} levels (json_depth_max), which a durable run cannot keep. ` +
  "Flatten the data.";

export function unkeepable(what: string): string {
  return `holds ${what}, which a durable run cannot keep. ${advice}`;
}

export function describeClass(object: object): string {
  if (object instanceof Promise) return "a promise (is an await missing?)";
  const name: unknown = object.constructor?.name;
  const isNamed = typeof name === "string" && name !== "" && name !== "Object";
  return isNamed ? `an instance of ${name}` : "an instance of a class";
}

export function describeUnreadable(error?: unknown): string {
  const reason = error instanceof Error ? error.message : "a getter or proxy threw";
  return `cannot be read (${reason}), so a durable run cannot keep it. ${advice}`;
}

/** `path` leads from `holder`, or without one from the output, to the value. */
export class Refusal {
  constructor(
    readonly holder: object | undefined,
    readonly path: unknown[],
    readonly problem: string,
  ) {}
}

export interface Roots {
  scope: object;
  output: unknown;
  input: unknown;
  params: unknown;
}

function presentContent({ object, kind, shadow }: Entry): Content {
  try {
    return readContent(object, kind);
  } catch {
    return shadow;
  }
}

interface Step {
  key: unknown;
  from?: Step;
}

/** The shortest way to `target`: the name of a root, then keys. */
function findPath(target: object, roots: Roots, entries: Entries): unknown[] {
  const steps = new Map<object, Step>();
  function note(value: unknown, step: Step): void {
    if (isObject(value) && !steps.has(value)) steps.set(value, step);
  }
  for (const [key, root] of Object.entries(roots)) note(root, { key });
  for (const [object, from] of steps) {
    if (steps.has(target)) break;
    const entry = entries.get(object);
    if (!entry) continue;
    const { keys, values } = presentContent(entry);
    values.forEach((value, index) => note(value, { key: keys.length ? keys[index] : index, from }));
    keys.forEach((key) => note(key, { key, from }));
  }

  const path = [];
  for (let step = steps.get(target); step; step = step.from) path.push(step.key);
  return path.length > 0 ? path.reverse() : ["value"];
}

function formatKey(key: unknown): string {
  if (typeof key === "number") return `[${key}]`;
  if (typeof key !== "string") return "[...]";
  return /^[A-Za-z_$][\w$]*$/.test(key) ? `.${key}` : `[${JSON.stringify(key)}]`;
}

export function explain({ holder, path, problem }: Refusal, roots: Roots, entries: Entries): Error {
  const [root, ...keys] = [...(holder ? findPath(holder, roots, entries) : ["output"]), ...path];
  const start = root === "scope" ? `variable ${String(keys.shift())}` : String(root);
  const more = keys.length > pathStepsMax ? "..." : "";
  return new Error(
    `The ${start}${keys.slice(0, pathStepsMax).map(formatKey).join("")}${more} ${problem}`,
  );
}
