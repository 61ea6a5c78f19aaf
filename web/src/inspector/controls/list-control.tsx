import type { ReactNode } from "react";

import { itemsOf, type Json } from "../../api/json";
import { humanize } from "../../model/wording";
import { useForm } from "../form-context";
import { blankOf, resolve, TEXT } from "../shapes";
import { GroupFrame } from "./frames";
import { RemoveButton, Rows } from "./rows";
import type { ParentProps } from "./slot";

interface ListControlProps extends ParentProps {
  aside?: ReactNode;
  /** What a new item starts as, if not as its shape suggests. */
  blank?: Json;
}

export function ListControl({ slot, renderSlot, aside, blank }: ListControlProps): ReactNode {
  const { declarations } = useForm();
  const { path, item: noun = "item", onChange } = slot;
  const declared = resolve(slot.shape.parts?.[0] ?? TEXT, declarations);
  const shape =
    slot.shape.scripts === "at_any_depth" ? { ...declared, scripts: slot.shape.scripts } : declared;
  const items = itemsOf(slot.value ?? slot.fallback);
  const newItem = blank ?? blankOf(shape);
  const isCard = typeof newItem === "object";
  const pathOf = (index: number): string => `${path}[${index}]`;

  function remove(index: number): void {
    onChange(items.length === 1 && !slot.isRequired ? undefined : items.toSpliced(index, 1));
  }

  return (
    <GroupFrame slot={slot} inner={items.map((_, index) => pathOf(index))} aside={aside}>
      <Rows adders={{ [noun]: () => onChange([...items, newItem]) }}>
        {items.map((value, index) => (
          <div key={index} className={isCard ? "param-row param-card" : "param-row"}>
            <div className="grow">
              {renderSlot({
                label: `${humanize(noun)} ${index + 1}`,
                path: pathOf(index),
                shape,
                value,
                onChange: (next) =>
                  onChange(items.with(index, next === undefined ? newItem : next)),
                isRequired: true,
                hidesLabel: true,
              })}
            </div>
            <RemoveButton what={`${noun} ${index + 1}`} onRemove={() => remove(index)} />
          </div>
        ))}
      </Rows>
    </GroupFrame>
  );
}
