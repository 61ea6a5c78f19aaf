import type { ReactNode } from "react";

import { isObject } from "../../api/json";
import { useForm } from "../form-context";
import { isStructured, resolve } from "../shapes";
import { AnyControl, isPayload, PayloadControl } from "./any-control";
import { BranchPicker, CasesControl, OrderControl } from "./branches";
import { ChoiceControl, optionsOf, SwitchControl } from "./choice-control";
import { Computable } from "./computable";
import { ConditionList } from "./condition-list";
import { DB_CONDITIONS } from "./db-condition";
import { ListControl } from "./list-control";
import { MapControl } from "./map-control";
import { EitherControl, ObjectControl } from "./object-control";
import { pickerFor } from "./pickers";
import { SCRIPT_CONDITIONS } from "./script-condition";
import type { Slot, SlotProps } from "./slot";
import { CodeControl, TextControl } from "./text-control";

function renderSlot(slot: Slot): ReactNode {
  return <ShapeControl slot={slot} />;
}

function listControl(slot: Slot): ReactNode {
  const [item] = slot.shape.parts ?? [];
  if (item?.name === "Condition") return <ConditionList slot={slot} dialect={SCRIPT_CONDITIONS} />;
  if (item?.name === "DbCondition") return <ConditionList slot={slot} dialect={DB_CONDITIONS} />;
  if (item?.kind === "block_key") return <OrderControl slot={slot} />;
  return (
    <Computable slot={slot}>
      {(toggle) => <ListControl slot={slot} renderSlot={renderSlot} aside={toggle} />}
    </Computable>
  );
}

function eitherControl(slot: Slot, type: string): ReactNode {
  const { shape, value } = slot;
  if (!isStructured(shape)) return <TextControl slot={slot} />;
  if (isPayload(shape)) {
    return <PayloadControl slot={slot} renderSlot={renderSlot} isBulk={type === "db_insertbulk"} />;
  }
  // "A list, or just one" is simply a list.
  const [list, one] = shape.parts ?? [];
  if (list?.kind === "list" && list.parts?.[0]?.kind === one?.kind) {
    return listControl({ ...slot, shape: list, value: isObject(value) ? [value] : value });
  }
  return <EitherControl slot={slot} renderSlot={renderSlot} />;
}

/** The control that suits a slot. */
export function ShapeControl({ slot: declared }: SlotProps): ReactNode {
  const form = useForm();
  const slot = { ...declared, shape: resolve(declared.shape, form.declarations) };
  const picker = pickerFor(slot, form);
  if (picker) return picker;

  switch (slot.shape.kind) {
    case "text":
    case "integer":
    case "number":
      return <TextControl slot={slot} />;
    case "code":
    case "sql":
      return <CodeControl slot={slot} />;
    case "boolean":
      return <SwitchControl slot={slot} />;
    case "choice":
      return <ChoiceControl slot={slot} options={optionsOf(slot.shape.choices)} />;
    case "block_key":
      return <BranchPicker slot={slot} />;
    case "list":
      return listControl(slot);
    case "map":
      if (slot.shape.parts?.[0]?.kind === "block_key") return <CasesControl slot={slot} />;
      return <MapControl slot={slot} renderSlot={renderSlot} />;
    case "object":
      return <ObjectControl slot={slot} renderSlot={renderSlot} />;
    case "either":
      return eitherControl(slot, form.block.type);
    case "any":
    case "named":
      // A row has no room to unfold in, so a list or an object there is typed as JSON.
      return slot.hidesLabel ? (
        <TextControl slot={slot} />
      ) : (
        <AnyControl slot={slot} renderSlot={renderSlot} />
      );
  }
}
