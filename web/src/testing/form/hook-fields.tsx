import type { ReactNode } from "react";

import { useDeclarations } from "../../api/declarations";
import { membersOf } from "../../api/json";
import { useTool } from "../../api/queries";
import type { Target } from "../../api/types";
import { blockTitle } from "../../graph/block-title";
import { isNote, isStart } from "../../model/canvas";
import { declarationOf } from "../../model/catalog";
import { ChoiceField, CodeField, Group, FieldError } from "../../project/form/fields";
import { useField } from "../../project/form/form";
import { ItemLine, ItemList } from "../../project/form/item-list";
import { TEXT } from "../../project/form/text-codecs";

const PHASES = {
  onBefore: {
    title: "Before",
    kinds: {
      "": "Before: nothing",
      json: "Before: skip it, and give…",
      script: "Before: a script",
    },
    help: "Return a new input, or call t.skip(output, handle) or t.fail(text). t.call counts from 1.",
  },
  onAfter: {
    title: "After",
    kinds: { "": "After: nothing", json: "After: replace its output", script: "After: a script" },
    help: "It reads input and output. What it returns replaces the output.",
  },
};

interface PhaseProps {
  hook: string;
  phase: keyof typeof PHASES;
}

function KindField({ hook, phase }: PhaseProps): ReactNode {
  const { title, kinds } = PHASES[phase];
  const { value, set } = useField(`${hook}.${phase}`);
  const text = TEXT.write(membersOf(value).value);
  return (
    <ChoiceField
      name={`${hook}.${phase}.kind`}
      label={title}
      choices={kinds}
      onChoose={(kind) => set(kind ? { kind, value: text } : undefined)}
    />
  );
}

function ValueField({ hook, phase }: PhaseProps): ReactNode {
  const { title, help } = PHASES[phase];
  const { kind } = membersOf(useField(`${hook}.${phase}`).value);
  if (!kind) return null;
  const isScript = kind === "script";
  return (
    <>
      <CodeField
        name={`${hook}.${phase}.value`}
        label={isScript ? `${title}: the script` : `${title}: the output, as JSON`}
        language={isScript ? "javascript" : "json"}
        minLines={2}
        help={isScript && help}
      />
      <FieldError name={`${hook}.${phase}`} />
    </>
  );
}

/** The blocks that can take a hook, by key. */
function useBlockChoices(target: Target): Record<string, string> {
  const declarations = useDeclarations().data;
  const blocks = useTool("get_canvas", { target }).data?.blocks ?? [];
  const entries = blocks
    .filter((block) => !isStart(block) && !isNote(block) && block.type !== "response")
    .map((block) => {
      const title = blockTitle(block, declarations && declarationOf(declarations, block.type));
      return [block.key, `${block.key} (${title})`];
    });
  return Object.fromEntries(entries);
}

export function HookFields({ target }: { target: Target }): ReactNode {
  const blocks = useBlockChoices(target);
  return (
    <Group
      title="Hooks on blocks"
      about="A hook stands in for a block, or changes what it gets or gives. A gate needs one to answer it."
    >
      <ItemList name="hooks" noun="hook" blank={{ onBefore: { kind: "json", value: "" } }}>
        {(hook) => (
          <>
            <ItemLine name={hook} noun="hook">
              <ChoiceField name={`${hook}.blockId`} label="Block" choices={blocks} />
              <KindField hook={hook} phase="onBefore" />
              <KindField hook={hook} phase="onAfter" />
            </ItemLine>
            <FieldError name={hook} />
            <ValueField hook={hook} phase="onBefore" />
            <ValueField hook={hook} phase="onAfter" />
          </>
        )}
      </ItemList>
    </Group>
  );
}
