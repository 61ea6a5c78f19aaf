import { isObject, type Json, membersOf, toJsonText } from "../api/json";
import type { Declarations } from "../api/types";
import { expressionFor, type Reference, templateFor } from "../code/references";
import { REQUEST_GETTERS } from "../code/scope";
import type { ValuePath } from "../code/value-rows";
import { type Block, blocksByKey, type Canvas, type Edge } from "../model/canvas";
import { declarationOf } from "../model/catalog";
import type { LastSteps } from "../model/run";
import { upstreamOf } from "../model/wiring";

/** A value of the last run that a block can read. */
export interface Source {
  name: string;
  /** The block that gave it, unless it is simply the input. */
  from?: Block;
  value: Json;
  /** How a script names it. */
  expression?: string;
  /** Or else the function that reads its members by name. */
  getter?: string;
  /** How a template names it. */
  key?: string;
}

export interface BlockContext {
  canvas: Canvas;
  block: Block;
  declarations: Declarations;
  steps: LastSteps;
  /** What a route was last called with. */
  request?: Json;
}

function expressionAt({ expression, getter, value }: Source, path: ValuePath): string | undefined {
  if (!getter) return expression && expressionFor(expression, path);
  const read = (name: string | number): string => `${getter}(${toJsonText(name)})`;
  const [name, ...rest] = path;
  if (name !== undefined) return expressionFor(read(name), rest);
  // No function gives all of them, so the whole is spelled out.
  const members = Object.keys(membersOf(value)).map((each) => `${toJsonText(each)}: ${read(each)}`);
  return `{ ${members.join(", ")} }`;
}

export function referenceTo(source: Source, path: ValuePath): Reference {
  const { key } = source;
  return {
    expression: expressionAt(source, path),
    template: key && templateFor(key, path),
    name: path.findLast((name) => typeof name === "string"),
  };
}

/** The name under which later blocks find its output in `outputs`, or "". */
export function savedName(setting: Json | undefined): string {
  return isObject(setting) && setting.enabled && typeof setting.name === "string"
    ? setting.name
    : "";
}

function edgesInto({ edges }: Canvas, key: string): Edge[] {
  return edges.filter(({ to }) => to === key);
}

/** The blocks from which a path leads to this one, nearest first. */
export function blocksBefore({ canvas, block }: BlockContext): Block[] {
  const keys = upstreamOf(canvas.edges, block.key);
  const byKey = blocksByKey(canvas);
  return [...keys].slice(1).flatMap((key) => byKey.get(key) ?? []);
}

function predecessorsOf({ canvas, block }: BlockContext): string[] {
  return [...new Set(edgesInto(canvas, block.key).map(({ from }) => from))];
}

/** A block that was added after the last run will get what the blocks before it gave. */
export function inputOf(context: BlockContext): Json | undefined {
  const { canvas, block, declarations, steps } = context;
  const own = steps.get(block.key)?.input;
  const predecessors = predecessorsOf(context);
  if (canvas.kind === "flow" && predecessors.length > 0) {
    const outputs = predecessors.flatMap((key) => {
      const output = steps.get(key)?.output;
      return output === undefined ? [] : [[key, output] as const];
    });
    return predecessors.length > 1 && outputs.length > 0
      ? Object.fromEntries(outputs)
      : outputs[0]?.[1];
  }
  if (own !== undefined) return own;

  const handsOn = ({ from, handle }: Edge): boolean => {
    const declaration = declarationOf(declarations, steps.get(from)?.type ?? "");
    return declaration?.handles.find(({ name }) => name === handle)?.wrapsChain === false;
  };
  const edge = edgesInto(canvas, block.key).find(handsOn);
  return edge && steps.get(edge.from)?.output;
}

function requestSources({ request }: BlockContext): Source[] {
  return Object.entries(REQUEST_GETTERS)
    .map(([part, getter]) => ({
      name: part === "params" ? "path" : part,
      value: membersOf(membersOf(request)[part]),
      getter,
    }))
    .filter(({ value }) => Object.keys(value).length > 0);
}

export function sourcesOf(context: BlockContext): Source[] {
  const { canvas, steps } = context;
  const predecessors = canvas.kind === "flow" ? predecessorsOf(context) : [];
  const earlier = blocksBefore(context).flatMap((from): Source[] => {
    const { key } = from;
    const value = steps.get(key)?.output;
    const saved = savedName(from.data.saveAsVariable);
    const asSaved = saved ? expressionFor("outputs", [saved]) : undefined;
    if (value === undefined) return [];
    if (canvas.kind !== "flow") {
      return asSaved ? [{ name: asSaved, from, value, expression: asSaved }] : [];
    }
    const asInput = expressionFor("input", predecessors.length > 1 ? [key] : []);
    return [
      { name: key, from, value, key, expression: predecessors.includes(key) ? asInput : asSaved },
    ];
  });

  const value = predecessors.length === 0 ? inputOf(context) : undefined;
  const input = value === undefined ? [] : [{ name: "input", value, expression: "input" }];
  return [...input, ...requestSources(context), ...earlier];
}
