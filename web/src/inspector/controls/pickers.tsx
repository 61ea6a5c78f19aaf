// Fields that name something which the project has.

import type { Completion } from "@codemirror/autocomplete";
import type { ReactNode } from "react";

import { useIntegrations } from "../../api/integrations";
import { itemsOf, type Json, membersOf, toJsonText } from "../../api/json";
import { useAll } from "../../api/pages";
import { useTool } from "../../api/queries";
import type { Named } from "../../api/types";
import { isParameter } from "../../model/wording";
import { type Form, useForm } from "../form-context";
import { COMPUTED_TEXT } from "../shapes";
import { ChoiceControl, type Option } from "./choice-control";
import type { Slot, SlotProps } from "./slot";
import { TablePicker } from "./table-picker";
import { TextControl } from "./text-control";

const TABLE_PATH = /^(tableName|joins\[\d+\]\.table)$/;
const COLUMN_PATH =
  /^((columns|keys|onConflict\.\w+)\[\d+\]|sort.*\.attribute|data(\.value)?(\[\d+\])?\{\})$/;
const VARIABLE_PATH = /^(items\[\d+\]\.)?(key|datasource)$/;
const VARIABLE_BLOCKS = ["arrayops", "getvar", "setvar"];

const STATUSES = Object.entries({
  200: "OK",
  201: "Created",
  202: "Accepted",
  204: "No content",
  302: "Found",
  400: "Bad request",
  401: "Unauthorized",
  403: "Forbidden",
  404: "Not found",
  409: "Conflict",
  422: "Unprocessable",
  429: "Too many requests",
  500: "Server error",
}).map(([label, detail]) => ({ label, detail }));

const labelled = (labels: string[]): Completion[] => labels.map((label) => ({ label }));

function ConnectionPicker({ slot }: SlotProps): ReactNode {
  const { connectionGroup } = useForm().declaration;
  const options = useIntegrations()
    .data?.filter(({ group }) => !connectionGroup || group === connectionGroup)
    .map(({ id, name, variant }) => ({ value: name, alias: id, label: `${name} (${variant})` }));
  return <ChoiceControl slot={slot} options={options} />;
}

function ActionPicker({ slot }: SlotProps): ReactNode {
  const actions = useTool("list_actions").data;
  const help =
    actions?.length === 0 ? "None yet. Register one under `[actions]` in easel.toml." : slot.help;
  const options = actions?.map(({ id, label }) => ({ value: id, label: label || id }));
  return <ChoiceControl slot={{ ...slot, help }} options={options} />;
}

function ConfigKeyPicker({ slot }: SlotProps): ReactNode {
  const options = useForm().scope.configKeys.map((key) => ({ value: key, label: key }));
  return <ChoiceControl slot={slot} options={options} />;
}

// An id, unlike a name, survives a renaming.
const optionFor = ({ id, name }: Named, suffix = ""): Option => ({
  value: id,
  alias: name,
  label: name + suffix,
});

function FlowPicker({ slot }: SlotProps): ReactNode {
  const { target } = useForm();
  const others = useAll("list_flows").data?.filter(({ id }) => id !== target.id);
  return <ChoiceControl slot={slot} options={others?.map((flow) => optionFor(flow))} />;
}

function StartablePicker({ slot }: SlotProps): ReactNode {
  const workflows = useAll("list_workflows").data?.map((each) => optionFor(each));
  const flows = useAll("list_flows").data?.map((each) => optionFor(each, " (flow)"));
  return (
    <ChoiceControl
      slot={{ ...slot, isRequired: true }}
      options={workflows && flows && [...workflows, ...flows]}
    />
  );
}

/** A custom block's choice. The declaration has its values, but not the labels that its author gave. */
function ParameterPicker({ slot }: SlotProps): ReactNode {
  const { type } = useForm().block;
  const id = useAll("list_custom_blocks").data?.find(({ name }) => name === type)?.id;
  const { data } = useTool("get_custom_block", { customBlockId: id }, { enabled: Boolean(id) });
  const parameter = data?.inputParams.find(({ name }) => name === slot.path);
  const choices = itemsOf(parameter?.options)
    .map(membersOf)
    .map(({ label, value = null }) => {
      const text = typeof value === "string" ? value : toJsonText(value);
      return { value: text, label: String(label || text), stored: value };
    });

  function choose(text: Json | undefined): void {
    slot.onChange(choices.find(({ value }) => value === text)?.stored ?? text);
  }
  return <ChoiceControl slot={{ ...slot, onChange: choose }} options={data && choices} />;
}

/** A choice among values that are not all texts is declared as taking any value. */
function isChoiceParameter({ path, shape }: Slot, { block, declaration }: Form): boolean {
  const isDeclared = declaration.fields.some(({ name }) => name === path);
  return isDeclared && isParameter(block.type, path) && ["choice", "any"].includes(shape.kind);
}

function suggestionsFor(
  { path }: Slot,
  { block, schema, scope, declaration }: Form,
): Completion[] | undefined {
  if (declaration.connectionGroup === "database" && COLUMN_PATH.test(path)) return schema.columns;
  if (VARIABLE_BLOCKS.includes(block.type) && VARIABLE_PATH.test(path))
    return labelled(scope.variables());
  if (path === "fieldMap{}") return labelled(Object.keys(membersOf(scope.values.input)));
  return undefined;
}

/** The control for a slot that names something, or nothing if it is a slot like any other. */
export function pickerFor(slot: Slot, form: Form): ReactNode {
  const { path, picks } = slot;
  const { type, connectionGroup } = form.declaration;
  if (picks === "app_config") return <ConfigKeyPicker slot={slot} />;
  if (picks === "integration" || (connectionGroup && path === "connection"))
    return <ConnectionPicker slot={slot} />;
  if (connectionGroup === "database" && TABLE_PATH.test(path)) return <TablePicker slot={slot} />;
  if (isChoiceParameter(slot, form)) return <ParameterPicker slot={slot} />;
  switch (`${type}.${path}`) {
    case "action.action_id":
      return <ActionPicker slot={slot} />;
    case "pipeline.pipeline_id":
      return <FlowPicker slot={slot} />;
    case "trigger_workflow.workflowId":
      return <StartablePicker slot={slot} />;
    case "response.httpCode":
      return <TextControl slot={{ ...slot, shape: COMPUTED_TEXT, suggestions: STATUSES }} />;
  }
  const suggestions = suggestionsFor(slot, form);
  return suggestions && <TextControl slot={{ ...slot, suggestions }} />;
}
