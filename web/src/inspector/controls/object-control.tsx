import { Fragment, type ReactNode } from "react";

import { withMembers, type Json, membersOf } from "../../api/json";
import type { FieldDeclaration } from "../../api/types";
import { humanize, wordingOf } from "../../model/wording";
import { useForm } from "../form-context";
import { blankOf, closestOption, resolve, takes } from "../shapes";
import { GroupFrame, Modes } from "./frames";
import type { ParentProps, Slot } from "./slot";

type Place = Pick<Slot, "path" | "value" | "onChange">;

/** The slot for a declared field of a block of this `type`. */
export function slotOf(
  type: string,
  field: FieldDeclaration,
  { path, value, onChange }: Place,
): Slot {
  const { shape, required, picks } = field;
  // An empty text is a fair value for a header or a variable, but not for a URL.
  const emptied = required && shape.kind !== "text" && takes(shape, "text") ? "" : undefined;
  return {
    ...wordingOf(type, field),
    path,
    shape,
    value,
    onChange: (next = emptied) => onChange(next),
    fallback: field.default,
    isRequired: required,
    picks,
  };
}

export function ObjectControl({ slot, renderSlot }: ParentProps): ReactNode {
  const { type } = useForm().block;
  const object = membersOf(slot.value);
  // A field with a single choice is only the discriminator of an `either`, so it is not shown.
  const fields = (slot.shape.fields ?? []).filter(({ shape }) => shape.choices?.length !== 1);
  const pathOf = ({ name }: FieldDeclaration): string => `${slot.path}.${name}`;

  function set(name: string, value: Json | undefined): void {
    const next = withMembers(object, { [name]: value });
    slot.onChange(Object.keys(next).length > 0 ? next : undefined);
  }

  return (
    <GroupFrame slot={slot} inner={fields.map(pathOf)}>
      <div className={slot.hidesLabel ? "param-fields" : "param-fields param-card"}>
        {fields.map((field) => {
          const onChange = (value: Json | undefined): void => set(field.name, value);
          const place = { path: pathOf(field), value: object[field.name], onChange };
          return <Fragment key={field.name}>{renderSlot(slotOf(type, field, place))}</Fragment>;
        })}
      </div>
    </GroupFrame>
  );
}

/** Chooses among several shapes, of which at least one needs more than a text field. */
export function EitherControl({ slot, renderSlot }: ParentProps): ReactNode {
  const { declarations } = useForm();
  const options = (slot.shape.parts ?? []).map((part) => resolve(part, declarations));
  const names = options.map(({ kind, fields }) =>
    humanize(fields?.[0]?.shape.choices?.[0] ?? kind),
  );
  const shape = closestOption(options, slot.value) ?? { kind: "any" };

  function choose(name: string): void {
    slot.onChange(blankOf(options[names.indexOf(name)] ?? shape));
  }

  const chosen = names[options.indexOf(shape)] ?? "";
  return (
    <GroupFrame
      slot={slot}
      inner={[slot.path]}
      aside={<Modes label="Kind" modes={names} chosen={chosen} onChoose={choose} />}
    >
      {renderSlot({ ...slot, shape, help: undefined, hidesLabel: true })}
    </GroupFrame>
  );
}
