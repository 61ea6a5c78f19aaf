import { type ReactNode, useState } from "react";

import { isSameJson, type Json, type JsonObject, membersOf } from "../../api/json";
import { humanize } from "../../model/wording";
import { blankOf, TEXT } from "../shapes";
import { dropTarget } from "./drop-target";
import { GroupFrame, ProblemList } from "./frames";
import { RemoveButton, Rows } from "./rows";
import type { ParentProps } from "./slot";

/** A row may have no name yet, or another row's. Such a row is on screen, but not in the data. */
interface Entry {
  id: number;
  name: string;
  value: Json;
}

function isStored(entry: Entry, entries: Entry[]): boolean {
  return entry.name !== "" && entries.find(({ name }) => name === entry.name) === entry;
}

function objectOf(entries: Entry[]): JsonObject {
  const stored = entries.filter((entry) => isStored(entry, entries));
  return Object.fromEntries(stored.map(({ name, value }) => [name, value]));
}

function nextId(entries: Entry[]): number {
  return Math.max(0, ...entries.map(({ id }) => id)) + 1;
}

/** The rows for `object`. Those already on screen keep their place, and so the caret. */
function entriesFor(object: JsonObject, earlier: Entry[]): Entry[] {
  if (isSameJson(object, objectOf(earlier))) return earlier;
  const values = new Map(Object.entries(object));
  const kept = earlier.flatMap((entry) => {
    if (!isStored(entry, earlier)) return [entry];
    const value = values.get(entry.name);
    return value === undefined ? [] : [{ ...entry, value }];
  });
  const added = [...values]
    .filter(([name]) => !kept.some((entry) => entry.name === name))
    .map(([name, value], index) => ({ id: nextId(earlier) + index, name, value }));
  return [...kept, ...added];
}

export function MapControl({
  slot,
  renderSlot,
  aside,
}: ParentProps & { aside?: ReactNode }): ReactNode {
  const { path, item: noun = "field", onChange } = slot;
  const [nameShape = TEXT, valueShape = TEXT] = slot.shape.parts ?? [];
  const [typed, setTyped] = useState<Entry[]>([]);
  const object = membersOf(slot.value);
  const entries = entriesFor(object, typed);

  function change(next: Entry[]): void {
    setTyped(next);
    const stored = objectOf(next);
    if (isSameJson(stored, object)) return;
    onChange(Object.keys(stored).length === 0 && !slot.isRequired ? undefined : stored);
  }

  function add(name: string, value: Json): void {
    change([...entries, { id: nextId(entries), name, value }]);
  }

  const dropping = valueShape.scripts && dropTarget((script, { name = "" }) => add(name, script));
  return (
    <div {...dropping}>
      <GroupFrame
        slot={slot}
        inner={Object.keys(object).map((name) => `${path}.${name}`)}
        aside={aside}
      >
        <Rows adders={{ [noun]: () => add("", blankOf(valueShape)) }}>
          {entries.map((entry, index) => {
            const title = `${humanize(noun)} ${index + 1}`;
            const update = (part: Partial<Entry>): void =>
              change(entries.with(index, { ...entry, ...part }));
            const isRepeated = entry.name !== "" && !isStored(entry, entries);
            return (
              <div key={entry.id} className="field">
                <div className="param-row param-entry">
                  {renderSlot({
                    label: `${title} name`,
                    placeholder: "Name",
                    path: `${path}{}`,
                    shape: { kind: nameShape.kind },
                    value: entry.name,
                    onChange: (name) => update({ name: String(name ?? "") }),
                    hidesLabel: true,
                  })}
                  {renderSlot({
                    label: `${title} value`,
                    placeholder: "Value",
                    path: `${path}.${entry.name}`,
                    shape: valueShape,
                    value: entry.value,
                    onChange: (value = blankOf(valueShape)) => update({ value }),
                    isRequired: true,
                    hidesLabel: true,
                  })}
                  <RemoveButton
                    what={`${noun} ${index + 1}`}
                    onRemove={() => change(entries.toSpliced(index, 1))}
                  />
                </div>
                {isRepeated && (
                  <ProblemList
                    problems={[
                      {
                        severity: "warning",
                        reason: "An earlier row has this name, so this one is not saved.",
                      },
                    ]}
                  />
                )}
              </div>
            );
          })}
        </Rows>
      </GroupFrame>
    </div>
  );
}
