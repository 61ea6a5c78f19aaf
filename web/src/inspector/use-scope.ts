import { isObject, itemsOf, type Json } from "../api/json";
import { useTool } from "../api/queries";
import type { Declarations, Target } from "../api/types";
import { isScript, type Scope } from "../code/scope";
import { variablesOf } from "../code/script-variables";
import { blockTitle } from "../graph/block-title";
import type { Block } from "../model/canvas";
import { declarationOf } from "../model/catalog";
import { useConfigKeys } from "./lookups";
import { blocksBefore, inputOf, savedName, type BlockContext } from "./sources";

function scriptsIn(value: Json): string[] {
  if (isScript(value)) return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(scriptsIn) : [];
}

/** The variables that a block sets by a field of its own, as setvar does. */
function variablesNamedBy(block: Block, declarations: Declarations): string[] {
  const field = declarationOf(declarations, block.type)?.variableField;
  if (!field) return [];
  const items = block.data.mode === "multiple" ? itemsOf(block.data.items) : [block.data];
  return items
    .filter(isObject)
    .map((item) => item[field])
    .filter((name) => typeof name === "string");
}

const variablesByBlock = new WeakMap<Block, string[]>();

function variablesSetBy(block: Block, declarations: Declarations): string[] {
  const known = variablesByBlock.get(block);
  if (known) return known;
  const code = (declarationOf(declarations, block.type)?.fields ?? [])
    .filter(({ shape }) => shape.kind === "code")
    .map(({ name }) => block.data[name])
    .filter((text) => typeof text === "string");
  const scripts = [...code, ...scriptsIn(block.data)];
  const names = [...variablesNamedBy(block, declarations), ...scripts.flatMap(variablesOf)];
  variablesByBlock.set(block, names);
  return names;
}

function useParameterNames({ kind, id }: Target): { params?: string[] } {
  const enabled = kind === "custom_block";
  const { data } = useTool("get_custom_block", { customBlockId: id }, { enabled });
  return enabled ? { params: data?.inputParams.map(({ name }) => String(name)) ?? [] } : {};
}

export function useScope(target: Target, context: BlockContext): Scope {
  const { canvas, block, declarations, steps } = context;
  const saved = canvas.blocks.flatMap(({ key, data }) => {
    const name = savedName(data.saveAsVariable);
    return name ? [{ name, output: steps.get(key)?.output }] : [];
  });
  const outputs = saved.flatMap(({ name, output }) =>
    output === undefined ? [] : [[name, output]],
  );
  const earlier = (): Scope["earlier"] =>
    new Map(
      blocksBefore(context).map((each) => [
        each.key,
        {
          title: blockTitle(each, declarationOf(declarations, each.type)),
          output: steps.get(each.key)?.output,
        },
      ]),
    );

  return {
    values: { input: inputOf(context), outputs: Object.fromEntries(outputs) },
    request: context.request,
    members: { outputs: saved.map(({ name }) => name), ...useParameterNames(target) },
    variables: () =>
      [...new Set(canvas.blocks.flatMap((each) => variablesSetBy(each, declarations)))].filter(
        Boolean,
      ),
    earlier: canvas.kind === "flow" ? earlier() : undefined,
    configKeys: useConfigKeys(),
    ownName: declarationOf(declarations, block.type)?.ownName,
  };
}
