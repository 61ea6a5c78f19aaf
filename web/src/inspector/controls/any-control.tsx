import { type ReactNode, useState } from "react";

import { isObject, itemsOf, type Json, membersOf, toJsonText } from "../../api/json";
import type { Shape } from "../../api/types";
import { TEXT } from "../shapes";
import { Modes, ProblemsAt } from "./frames";
import { ListControl } from "./list-control";
import { MapControl } from "./map-control";
import { type SetAside, useSetAside } from "./set-aside";
import type { ParentProps, Slot } from "./slot";
import { CodeControl, TextControl } from "./text-control";

const MODES = ["Fields", "List", "Single"] as const;
type Mode = (typeof MODES)[number];

function modeOf(value: Json | undefined): Mode {
  if (Array.isArray(value)) return "List";
  return isObject(value) ? "Fields" : "Single";
}

/** The chosen mode holds while it can show the value. "Single" can show any, as JSON. */
function useMode({ value, shape }: Slot, usual?: Mode): [Mode, (mode: Mode) => void] {
  const whenEmpty = usual ?? (shape.scripts === "at_any_depth" ? "Fields" : "Single");
  const [chosen, choose] = useState(value === undefined ? whenEmpty : modeOf(value));
  return [chosen === "Single" || value === undefined ? chosen : modeOf(value), choose];
}

function isBlank(value: Json): boolean {
  return ['""', "{}", "[]"].includes(toJsonText(value));
}

/** The value in the form that a mode shows. `earlier` gives back what another form could not hold. */
function converted(value: Json, mode: Mode, earlier: Json | undefined): Json {
  if (mode === modeOf(value)) return value;
  switch (mode) {
    case "Single":
      return isBlank(value) ? (earlier ?? value) : value;
    case "List":
      if (isBlank(value)) return itemsOf(earlier);
      return isObject(value) ? [value, ...itemsOf(earlier).slice(1)] : [value];
    case "Fields":
      return membersOf(itemsOf(value).slice(0, 1).find(isObject) ?? earlier);
  }
}

function switchMode(value: Json, mode: Mode, setAside: SetAside): Json {
  if (!isBlank(value)) setAside.set(modeOf(value), value);
  return converted(value, mode, setAside.get(mode));
}

interface ValueProps extends ParentProps {
  mode: Mode;
  aside: ReactNode;
  /** The items of a list are rows of a table. */
  hasRecords?: boolean;
}

function Value({ slot, renderSlot, mode, aside, hasRecords }: ValueProps): ReactNode {
  if (mode === "Single") return <TextControl slot={slot} aside={aside} />;
  const scripts = slot.shape.scripts === "at_any_depth" ? slot.shape.scripts : undefined;
  const member: Shape = { kind: "any", takesNull: true, scripts };
  const record: Shape = { kind: "map", parts: [TEXT, member] };
  if (mode === "Fields") {
    return <MapControl slot={{ ...slot, shape: record }} renderSlot={renderSlot} aside={aside} />;
  }
  const isOfRecords =
    hasRecords && (slot.value === undefined || (slot.value as Json[]).every(isObject));
  const shape: Shape = { kind: "list", parts: [isOfRecords ? record : member] };
  const renderItem = (item: Slot): ReactNode => renderSlot({ ...item, item: slot.item });
  return (
    <ListControl
      slot={{ ...slot, shape, item: isOfRecords ? "row" : "item" }}
      renderSlot={renderItem}
      aside={aside}
    />
  );
}

/** Any JSON value: as named fields, as a list, or typed whole. */
export function AnyControl({ slot, renderSlot }: ParentProps): ReactNode {
  const [mode, setMode] = useMode(slot);
  const setAside = useSetAside(slot.path);

  function choose(next: Mode): void {
    setMode(next);
    if (slot.value === undefined) return;
    const value = switchMode(slot.value, next, setAside);
    if (value !== slot.value) slot.onChange(value);
  }

  const aside = <Modes label="Kind" modes={MODES} chosen={mode} onChoose={choose} />;
  return <Value slot={slot} renderSlot={renderSlot} mode={mode} aside={aside} />;
}

export function isPayload({ kind, parts = [] }: Shape): boolean {
  return kind === "either" && parts.every(({ fields }) => fields?.[0]?.name === "source");
}

/** `{source: "raw", value}` or `{source: "js", value}`: what is written to a table or a queue. */
export function PayloadControl({
  slot,
  renderSlot,
  isBulk,
}: ParentProps & { isBulk: boolean }): ReactNode {
  const payload = membersOf(slot.value);
  const isCode = payload.source === "js";
  const inner: Slot = {
    ...slot,
    path: slot.value === undefined ? slot.path : `${slot.path}.value`,
    shape: isCode ? { kind: "code" } : { kind: "any", scripts: "at_any_depth" },
    value: payload.value,
    onChange: (value = "") => slot.onChange({ source: isCode ? "js" : "raw", value }),
    fallback: undefined,
    isRequired: true,
  };
  const [mode, setMode] = useMode(
    { ...inner, value: isCode ? undefined : inner.value },
    isBulk ? "List" : "Fields",
  );
  const setAside = useSetAside(slot.path);

  function choose(next: Mode | "Script"): void {
    setAside.set(isCode ? "js" : "raw", payload.value);
    if (next === "Script") {
      return slot.onChange({ source: "js", value: setAside.get("js") ?? "return input;" });
    }
    setMode(next);
    slot.onChange({ source: "raw", value: switchMode(setAside.get("raw") ?? {}, next, setAside) });
  }

  const aside = (
    <Modes
      label="Kind"
      modes={[...MODES, "Script"]}
      chosen={isCode ? "Script" : mode}
      onChoose={choose}
    />
  );
  return (
    <div className="field">
      {isCode ? (
        <CodeControl slot={inner} aside={aside} />
      ) : (
        <Value slot={inner} renderSlot={renderSlot} mode={mode} aside={aside} hasRecords={isBulk} />
      )}
      <ProblemsAt path={slot.path} inner={[inner.path]} />
    </div>
  );
}
