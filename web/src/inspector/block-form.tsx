import { type ReactNode, useState } from "react";

import { withMembers, isSameJson, itemsOf, type JsonObject, membersOf } from "../api/json";
import type { BlockDeclaration, FieldDeclaration } from "../api/types";
import { type Conflict, isStart } from "../model/canvas";
import { isWithin } from "../model/problems";
import { Switch } from "../ui/field";
import { Notice } from "../ui/states";
import { ConflictCard, type ResolveConflict } from "./conflict-card";
import { Help } from "./controls/frames";
import { slotOf } from "./controls/object-control";
import { ShapeControl } from "./controls/shape-control";
import type { Slot } from "./controls/slot";
import { applies, inFormOrder, isAdvanced } from "./field-rules";
import { Collapsible } from "./collapsible";
import { type Form, useForm } from "./form-context";
import { Notices } from "./notices";
import { TEXT } from "./shapes";
import { savedName } from "./sources";

function itemsField({ fields }: BlockDeclaration): FieldDeclaration {
  const shape = { kind: "list" as const, parts: [{ kind: "object" as const, fields }] };
  return { name: "items", shape, help: "", required: true };
}

/** Carries the values over between the block's own fields and the first of its items. */
function modePatch({ block, declaration }: Form, isMultiple: boolean): JsonObject {
  const [first, ...rest] = itemsOf(block.data.items);
  const from = isMultiple ? block.data : membersOf(first);
  const values = declaration.fields.map(({ name }) => [name, from[name]] as const);
  if (!isMultiple) {
    return {
      mode: null,
      ...Object.fromEntries(values.map(([name, value]) => [name, value ?? null])),
    };
  }
  return { mode: "multiple", items: [withMembers({}, Object.fromEntries(values)), ...rest] };
}

function slotFor(field: FieldDeclaration, { block, declaration, onChange }: Form): Slot {
  const { name } = field;
  const slot = slotOf(block.type, field, {
    path: name,
    value: block.data[name],
    onChange: (value = null) => onChange({ [name]: value }),
  });
  if (name === "blockName") return { ...slot, placeholder: declaration.name };
  if (name !== "saveAsVariable") return slot;
  return {
    ...slot,
    shape: TEXT,
    value: savedName(slot.value),
    onChange: (text) =>
      slot.onChange(text === undefined ? undefined : { enabled: true, name: text }),
  };
}

/** The common fields that can matter for this block, after its label. */
function settingsOf({ block, canvas, declaration, declarations }: Form): FieldDeclaration[] {
  const hasOutput = declaration.handles.length > 0;
  const matters: Record<string, boolean> = {
    blockName: false,
    saveAsVariable: hasOutput,
    repeatable: !isStart(block) && canvas.kind !== "route",
    continueOnError: !isStart(block) && hasOutput,
  };
  return declarations.commonFields.filter(({ name }) => matters[name] ?? true);
}

interface BlockFormProps {
  conflicts: Conflict[];
  onResolveConflict: ResolveConflict;
}

export function BlockForm({ conflicts, onResolveConflict }: BlockFormProps): ReactNode {
  const form = useForm();
  const { block, declaration, declarations, problems, isReadOnly } = form;
  const [focused, setFocused] = useState<string>();

  const isMultiple = declaration.takesMultiple && block.data.mode === "multiple";
  const hasTrouble = ({ name }: FieldDeclaration): boolean =>
    problems.some((problem) => isWithin(problem, name)) ||
    conflicts.some(({ field }) => field === name);
  const isSet = (field: FieldDeclaration): boolean =>
    field.name in block.data && !isSameJson(block.data[field.name], field.default);
  const needsShowing = (field: FieldDeclaration): boolean => isSet(field) || hasTrouble(field);

  // A field that does not apply still shows if it has a problem, and stays while that is being
  // fixed.
  const own = (isMultiple ? [itemsField(declaration)] : inFormOrder(declaration.fields)).filter(
    (field) =>
      applies(block.type, field, block.data) || hasTrouble(field) || field.name === focused,
  );
  const label = declarations.commonFields.filter(({ name }) => name === "blockName");
  const seldom = own.filter((field) => isAdvanced(block.type, field));
  const settings = settingsOf(form);
  const shown = [...label, ...own, ...settings].map(({ name }) => name);

  function renderField(field: FieldDeclaration): ReactNode {
    const slot = slotFor(field, form);
    const conflict = conflicts.find((each) => each.field === field.name);
    return (
      <div
        key={field.name}
        className="inspector-field"
        onFocus={() => setFocused(field.name)}
        onBlur={() => setFocused(undefined)}
      >
        <ShapeControl slot={slot} />
        {conflict && (
          <ConflictCard
            conflict={conflict}
            label={slot.label}
            mine={block.data[field.name]}
            onResolve={onResolveConflict}
          />
        )}
      </div>
    );
  }

  return (
    <fieldset className="inspector-form stack" disabled={isReadOnly}>
      <Notices
        block={block}
        problems={problems.filter((problem) => !shown.some((name) => isWithin(problem, name)))}
        conflicts={conflicts.filter(({ field }) => !shown.includes(field))}
        onResolveConflict={onResolveConflict}
      />
      <p className="inspector-summary">{declaration.summary}</p>
      {declaration.isHost && (
        <Notice tone="info">It acts as the server&apos;s user, with no sandbox.</Notice>
      )}
      {label.map(renderField)}
      {declaration.takesMultiple && (
        <div className="param-switch">
          <Switch
            label="Several at once"
            checked={isMultiple}
            onChange={(isOn) => form.onChange(modePatch(form, isOn))}
          />
        </div>
      )}
      {own.filter((field) => !seldom.includes(field)).map(renderField)}
      <div>
        {seldom.length > 0 && (
          <Collapsible title="More options" isNeeded={seldom.some(needsShowing)}>
            {seldom.map(renderField)}
          </Collapsible>
        )}
        <Collapsible title="Note and settings" isNeeded={settings.some(needsShowing)}>
          {settings.map(renderField)}
        </Collapsible>
        <Collapsible title="About this block">
          <Help text={declaration.details} />
          <dl className="inspector-facts">
            <dt>Output</dt>
            <dd>{declaration.output}</dd>
            {declaration.handles.map(({ name, meaning }) => [
              <dt key={name}>{name}</dt>,
              <dd key={`${name} meaning`}>{meaning}</dd>,
            ])}
          </dl>
        </Collapsible>
      </div>
    </fieldset>
  );
}
