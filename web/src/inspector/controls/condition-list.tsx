import type { ReactNode } from "react";

import { withMembers, itemsOf, type Json, type JsonObject, membersOf } from "../../api/json";
import { GroupFrame, ProblemsAt } from "./frames";
import { RemoveButton, Rows } from "./rows";
import type { Slot, SlotProps } from "./slot";

/** One condition that is not a group. */
export interface Test {
  entry: JsonObject;
  path: string;
  onChange: (changes: Record<string, Json | undefined>) => void;
}

export interface Dialect {
  /** New conditions, by the noun on their button. A new group starts with the first. */
  blanks: Record<string, JsonObject> & { condition: JsonObject };
  Control: (props: { test: Test }) => ReactNode;
}

/** The slot for one member of a condition. */
export function partOf(
  { entry, path, onChange }: Test,
  name: string,
  rest: Pick<Slot, "label" | "shape"> & Partial<Slot>,
): Slot {
  return {
    path: `${path}.${name}`,
    value: entry[name],
    onChange: (value = "") => onChange({ [name]: value }),
    isRequired: true,
    hidesLabel: true,
    ...rest,
  };
}

/** The problems of a condition, less those of the members that have controls. */
export function TestProblems({ test, shown }: { test: Test; shown: string[] }): ReactNode {
  return <ProblemsAt path={test.path} inner={shown.map((name) => `${test.path}.${name}`)} />;
}

/** Conditions joined by "and" and "or", with groups to any depth. */
export function ConditionList({ slot, dialect }: SlotProps & { dialect: Dialect }): ReactNode {
  const entries = itemsOf(slot.value).map(membersOf);
  const pathOf = (index: number): string => `${slot.path}[${index}]`;
  const blanks = { ...dialect.blanks, group: { group: [dialect.blanks.condition] } };
  const adders = Object.entries(blanks).map(([noun, blank]) => [
    noun,
    () => slot.onChange([...entries, blank]),
  ]);

  function remove(index: number): void {
    slot.onChange(
      entries.length === 1 && !slot.isRequired ? undefined : entries.toSpliced(index, 1),
    );
  }

  return (
    <GroupFrame slot={slot} inner={entries.map((_, index) => pathOf(index))}>
      <Rows adders={Object.fromEntries(adders)}>
        {entries.map((entry, index) => {
          const onChange: Test["onChange"] = (changes) =>
            slot.onChange(entries.with(index, withMembers(entry, changes)));
          const test = { entry, path: pathOf(index), onChange };
          const isGroup = "group" in entry;
          const title = `${isGroup ? "Group" : "Condition"} ${index + 1}`;
          return (
            <div key={index} className="param-condition" role="group" aria-label={title}>
              {index > 0 && (
                <select
                  className="input param-chain"
                  aria-label="Joined by"
                  value={entry.chain === "or" ? "or" : "and"}
                  onChange={(event) => onChange({ chain: event.target.value })}
                >
                  <option>and</option>
                  <option>or</option>
                </select>
              )}
              <div className={isGroup ? "param-row param-bracket" : "param-row param-card"}>
                <div className="grow param-test">
                  {isGroup ? (
                    <>
                      <ConditionList
                        slot={partOf(test, "group", { label: "Its members", shape: slot.shape })}
                        dialect={dialect}
                      />
                      <TestProblems test={test} shown={["group"]} />
                    </>
                  ) : (
                    <dialect.Control test={test} />
                  )}
                </div>
                <RemoveButton what={title.toLowerCase()} onRemove={() => remove(index)} />
              </div>
            </div>
          );
        })}
      </Rows>
    </GroupFrame>
  );
}
