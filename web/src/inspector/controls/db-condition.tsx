import type { ReactNode } from "react";

import { isObject, itemsOf, type Json, withMembers } from "../../api/json";
import type { Shape } from "../../api/types";
import { REQUEST_READ } from "../../code/references";
import { isScript } from "../../code/scope";
import { Switch } from "../../ui/field";
import { useForm } from "../form-context";
import { COMPUTED_SCALAR, COMPUTED_TEXT, SCALAR, TEXT } from "../shapes";
import { ChoiceControl } from "./choice-control";
import { Computable } from "./computable";
import { type Dialect, partOf, type Test, TestProblems } from "./condition-list";
import { ListControl } from "./list-control";
import { operatorsOf, takesValue } from "./operators";
import type { Slot } from "./slot";
import { CodeControl, TextControl } from "./text-control";

const LITERAL: Shape = { ...COMPUTED_SCALAR, takesNull: true };
const LITERALS: Shape = { kind: "list", parts: [SCALAR], scripts: "at_top" };
const RELATIONS: unknown[] = ["eq", "neq", "gt", "gte", "lt", "lte"];
const LIST_OPERATORS: unknown[] = ["in", "not_in", "between"];

/** Either side is a bare value, or `{kind: "column" | "literal", value}`. */
function Side({ test, name }: { test: Test; name: "attribute" | "value" }): ReactNode {
  const { columns } = useForm().schema;
  const side = test.entry[name];
  const isColumn = isObject(side) ? side.kind === "column" : name === "attribute";
  const label = isColumn ? (name === "attribute" ? "Column" : "Other column") : "Value";
  const bare = partOf(test, name, {
    label,
    placeholder: label,
    shape: isColumn ? COMPUTED_TEXT : LITERAL,
    suggestions: isColumn ? columns : undefined,
  });
  const slot: Slot = isObject(side)
    ? { ...bare, value: side.value, onChange: (value = "") => bare.onChange({ ...side, value }) }
    : bare;

  const takesList = name === "value" && LIST_OPERATORS.includes(test.entry.operator);
  // The server also reads "a, b" as a list. Such text stays as it is.
  const isList = Array.isArray(slot.value) || isScript(slot.value) || slot.value === "";
  if (!takesList || !isList) return <TextControl slot={slot} />;

  const list = { ...slot, label: "Values", item: "value", shape: LITERALS };
  return (
    <Computable slot={list}>
      {(toggle) => (
        <ListControl
          slot={{ ...list, hidesLabel: false }}
          renderSlot={(item) => <TextControl slot={item} />}
          aside={toggle}
        />
      )}
    </Computable>
  );
}

/** The right side, in the form that the operator takes. */
function valueFor(operator: Json | undefined, value: Json | undefined): Json | undefined {
  if (!takesValue(operator)) return undefined;
  if (isScript(value) || (isObject(value) && RELATIONS.includes(operator))) return value;
  const items = Array.isArray(value) || isObject(value) ? itemsOf(value) : [value ?? ""];
  const [first = "", second = ""] = items;
  if (operator === "between") return [first, second];
  return LIST_OPERATORS.includes(operator) ? items : first;
}

function Comparison({ test }: { test: Test }): ReactNode {
  const { declarations } = useForm();
  const { operator, value } = test.entry;
  const isColumn = isObject(value) && value.kind === "column";
  const choose = (next: Json | undefined): void =>
    test.onChange({ operator: next, value: valueFor(next, value) });
  return (
    <>
      <div className="param-comparison">
        <Side test={test} name="attribute" />
        <ChoiceControl
          slot={partOf(test, "operator", { label: "Operator", shape: TEXT, onChange: choose })}
          options={operatorsOf(declarations, "DbCondition")}
        />
      </div>
      {takesValue(operator) && <Side test={test} name="value" />}
      {RELATIONS.includes(operator) && (isColumn || value === "") && (
        <Switch
          label="Compare two columns"
          checked={isColumn}
          onChange={(isOn) => test.onChange({ value: isOn ? { kind: "column", value: "" } : "" })}
        />
      )}
      <TestProblems
        test={test}
        shown={["attribute", "operator", ...(takesValue(operator) ? ["value"] : [])]}
      />
    </>
  );
}

/** Whether a script or a custom block's parameter gives it. */
function isComputed(side: Json | undefined): boolean {
  const value = isObject(side) ? side.value : side;
  return typeof value === "string" && (value.startsWith("param:") || isScript(value));
}

const SOLE_REQUEST_READ = new RegExp(
  String.raw`^(js:\s*return\s+${REQUEST_READ})(?: \|\| undefined)?;?\s*$`,
);

/** A request gives "" for what it lacks, and only undefined leaves an optional condition out. */
function readAs(value: Json | undefined, isOptional: boolean): Json | undefined {
  if (isObject(value) && value.kind === "literal")
    return withMembers(value, { value: readAs(value.value, isOptional) });
  if (typeof value !== "string") return value;
  return value.replace(SOLE_REQUEST_READ, isOptional ? "$1 || undefined" : "$1");
}

function Condition({ test }: { test: Test }): ReactNode {
  const { attribute, operator, value, optional } = test.entry;
  const isSql = operator === "raw";
  const mayBeUndefined = isSql || [attribute, value].some(isComputed);
  return (
    <>
      {isSql ? (
        <>
          <CodeControl
            slot={partOf(test, "raw", {
              label: "SQL",
              shape: { kind: "sql" },
              placeholder: "views > {{ input.least }}",
            })}
          />
          <TestProblems test={test} shown={["raw"]} />
        </>
      ) : (
        <Comparison test={test} />
      )}
      {(optional === true || mayBeUndefined) && (
        <div>
          <Switch
            label="Only when given"
            checked={optional === true}
            onChange={(isOn) =>
              test.onChange({ optional: isOn || undefined, value: readAs(value, isOn) })
            }
          />
          <p className="field-about muted">
            {optional === true
              ? "An undefined value leaves this condition out, so more rows may match."
              : "An undefined value fails the block."}
          </p>
        </div>
      )}
    </>
  );
}

export const DB_CONDITIONS: Dialect = {
  blanks: {
    condition: { attribute: "", operator: "eq", value: "" },
    SQL: { operator: "raw", raw: "" },
  },
  Control: Condition,
};
