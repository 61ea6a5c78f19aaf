// Controls whose rows are the edges that leave the block.

import { ArrowRight } from "lucide-react";
import type { ReactNode } from "react";

import { withMembers, itemsOf, type Json, membersOf } from "../../api/json";
import { blockTitle } from "../../graph/block-title";
import { declarationOf } from "../../model/catalog";
import { type Form, useForm } from "../form-context";
import { COMPUTED_TEXT } from "../shapes";
import { ChoiceControl } from "./choice-control";
import { GroupFrame, Help } from "./frames";
import { MoveButtons, RemoveButton } from "./rows";
import type { SlotProps } from "./slot";
import { TextControl } from "./text-control";

/** Returns the keys of the block's branches, in the order in which the server takes them. */
function branchesOf({ canvas, block, declaration }: Form): string[] {
  const handles = declaration.handles
    .filter((handle) => handle.takesSeveralEdges)
    .map(({ name }) => name);
  const keys = canvas.edges
    .filter(({ from, handle }) => from === block.key && handles.includes(handle))
    .map(({ to }) => to);
  const ordered = itemsOf(block.data.order)
    .map(String)
    .filter((key) => keys.includes(key));
  return [...new Set([...ordered, ...keys])];
}

function titleOf({ canvas, declarations }: Form, key: string): string {
  const block = canvas.blocks.find((each) => each.key === key);
  return block ? blockTitle(block, declarationOf(declarations, block.type)) : "Removed block";
}

function BranchHead({ branch, children }: { branch: string; children: ReactNode }): ReactNode {
  return (
    <div className="param-branch">
      <ArrowRight />
      <span className="grow truncate">
        {titleOf(useForm(), branch)} <code className="muted">{branch}</code>
      </span>
      {children}
    </div>
  );
}

function NoBranches({ noun }: { noun: string }): ReactNode {
  return <p className="param-blank">Draw an edge from this block for each {noun}.</p>;
}

/** What each case of a switch is tested by, and in what order. */
export function CasesControl({ slot }: SlotProps): ReactNode {
  const form = useForm();
  const branches = branchesOf(form);
  const tests = membersOf(slot.value);
  const keys = [...new Set([...branches, ...Object.keys(tests)])];
  const tested = keys.filter(
    (key) => key !== form.block.data.defaultCase || !branches.includes(key),
  );
  const set = (key: string, test: Json | undefined): void =>
    slot.onChange(withMembers(tests, { [key]: test }));

  return (
    <GroupFrame slot={slot} inner={tested.map((key) => `${slot.path}.${key}`)}>
      <div className="param-rows">
        {keys.length === 0 && <NoBranches noun="case" />}
        {keys.map((key, index) => (
          <div key={key} className="param-card param-test">
            <BranchHead branch={key}>
              {branches.includes(key) ? (
                <MoveButtons
                  keys={branches}
                  index={index}
                  onOrder={(order) => form.onChange({ order })}
                />
              ) : (
                <RemoveButton what={`case ${key}`} onRemove={() => set(key, undefined)} />
              )}
            </BranchHead>
            {tested.includes(key) ? (
              <TextControl
                slot={{
                  label: `Case ${key}`,
                  placeholder: "When it equals…",
                  help: branches.includes(key)
                    ? undefined
                    : "No edge goes there, so this has no effect.",
                  path: `${slot.path}.${key}`,
                  // The field can be plain text, since the server converts it to the right type.
                  shape: COMPUTED_TEXT,
                  value: tests[key],
                  onChange: (test) => set(key, test),
                  hidesLabel: true,
                }}
              />
            ) : (
              <Help text="The default, when no case matches." />
            )}
          </div>
        ))}
      </div>
    </GroupFrame>
  );
}

export function OrderControl({ slot }: SlotProps): ReactNode {
  const branches = branchesOf(useForm());
  const listed = itemsOf(slot.value).map(String);
  const keys = [...new Set([...branches, ...listed])];
  return (
    <GroupFrame slot={slot} inner={[]}>
      <div className="param-rows">
        {keys.length === 0 && <NoBranches noun="branch" />}
        {keys.map((key, index) => (
          <div key={key} className="param-card">
            <BranchHead branch={key}>
              {branches.includes(key) ? (
                <MoveButtons keys={branches} index={index} onOrder={slot.onChange} />
              ) : (
                <RemoveButton
                  what={key}
                  onRemove={() => slot.onChange(listed.filter((each) => each !== key))}
                />
              )}
            </BranchHead>
          </div>
        ))}
      </div>
    </GroupFrame>
  );
}

export function BranchPicker({ slot }: SlotProps): ReactNode {
  const form = useForm();
  const options = branchesOf(form).map((key) => ({
    value: key,
    label: `${titleOf(form, key)} (${key})`,
  }));
  return <ChoiceControl slot={slot} options={options} />;
}
