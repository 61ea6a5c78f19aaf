// The journal stores no inputs, so they are derived from earlier outputs where that is certain.

import { itemsOf, type Json, toJsonText } from "../api/json";
import type { Canvas, Edge } from "../model/canvas";
import { groupBy } from "../model/group-by";
import { scopesOf, type Step } from "./execution";

function passedOnBy(step: Step | undefined): Json | undefined {
  return step?.status === "succeeded" && !step.isTruncated ? step.output : undefined;
}

function inputInFlow(edges: Edge[], latest: Map<string, Step>, start?: Json): Json | undefined {
  const sources = [...new Set(edges.map(({ from }) => from))];
  if (sources.length === 0) return start;
  const outputs = sources.map((key) => passedOnBy(latest.get(key)));
  if (sources.length === 1) return outputs[0];

  // Only the edges that were taken count, and a block with a choice may have taken another.
  const areAllTaken = edges.every(({ handle }) => handle === "source");
  const wereAllPlain = sources.every((key) => (latest.get(key)?.handle ?? "source") === "source");
  if (!areAllTaken || !wereAllPlain || outputs.includes(undefined)) return undefined;
  return Object.fromEntries(sources.map((key, index) => [key, outputs[index] ?? null]));
}

function inputOnChain(edges: Edge[], before: Step | undefined): Json | undefined {
  return edges.some(({ from }) => from === before?.key) ? passedOnBy(before) : undefined;
}

/** What a loop gave to the first block of a round, where no script computed it. */
function inputOfRound({ type, params = {}, input }: Step, round: number): Json | undefined {
  if (type === "forloop") {
    const counter = Number(params.start ?? 0) + round * Number(params.step ?? 1);
    return Number.isNaN(counter) ? undefined : counter;
  }
  if (type !== "foreachloop") return undefined;
  const items = itemsOf(params.useParam ? input : params.values);
  if (!params.useParam && toJsonText(items).includes('"js:')) return undefined;
  const size = Number(params.batchSize);
  if (!size) return params.batchSize ? undefined : items[round];
  return items.length > 0 ? items.slice(round * size, (round + 1) * size) : undefined;
}

interface RunFacts {
  canvas: Canvas;
  input?: Json;
  attempt: number;
}

export function withInputs(steps: Step[], { canvas, input: start, attempt }: RunFacts): Step[] {
  const edgesInto = groupBy(canvas.edges, ({ to }) => to);
  const latestByKey = new Map<string, Step>();
  const latestByScope = new Map<string, Step>();
  const latestByPath = new Map<string, Step>();

  const entrypoints = steps.filter(({ type }) => type === "entrypoint");
  const chains = new Set(entrypoints.map(({ calledCanvas }) => calledCanvas));

  function inputOf(step: Step, scope: string): Json | undefined {
    const edges = edgesInto.get(step.key) ?? [];
    if (step.type === "entrypoint") return passedOnBy(step);
    if (step.type === "error_handler" || step.status === "skipped") return undefined;
    // The edges of a called canvas are not known, and a later attempt joins its chain midway.
    if (step.isInCall) {
      const followsOn = attempt === 1 && chains.has(step.calledCanvas);
      return followsOn ? passedOnBy(latestByScope.get(scope)) : undefined;
    }
    if (canvas.kind === "flow") return inputInFlow(edges, latestByKey, start);
    const before = latestByScope.get(scope);
    const [, loopPath = "", round] = scope.match(/^(.*)\[(\d+)\]$/) ?? [];
    const loop = latestByPath.get(loopPath);
    const startsRound = !before && loop?.params && edges.some(({ from }) => from === loop.key);
    return startsRound ? inputOfRound(loop, Number(round)) : inputOnChain(edges, before);
  }

  return steps.map((step, position) => {
    // After a gap of steps that were not loaded, the previous step is unknown.
    if (steps[position - 1]?.index !== step.index - 1) latestByScope.clear();
    const scope = scopesOf(step).join("/");
    const withInput = { ...step, input: inputOf(step, scope) };
    latestByPath.set(step.path ?? step.key, withInput);
    latestByScope.set(scope, step);
    if (!step.isInCall) latestByKey.set(step.key, step);
    return withInput;
  });
}
