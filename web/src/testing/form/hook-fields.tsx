import type { ReactNode } from "react";

import { useDeclarations } from "../../api/declarations";
import { membersOf } from "../../api/json";
import { useTool } from "../../api/queries";
import type { CanvasView, Target } from "../../api/types";
import { blockTitle } from "../../graph/block-title";
import { isNote, isStart } from "../../model/canvas";
import { declarationOf } from "../../model/catalog";
import { ChoiceField, CodeField, Group, Refused } from "../../project/form/fields";
import { usePlace } from "../../project/form/form";
import { ItemLine, ItemList } from "../../project/form/item-list";
import { TEXT } from "../../project/form/spellings";

const MOMENTS = {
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

interface MomentProps {
  hook: string;
  moment: keyof typeof MOMENTS;
}

function KindField({ hook, moment }: MomentProps): ReactNode {
  const { title, kinds } = MOMENTS[moment];
  const { value, set } = usePlace(`${hook}.${moment}`);
  const text = TEXT.write(membersOf(value).value);
  return (
    <ChoiceField
      name={`${hook}.${moment}.kind`}
      label={title}
      choices={kinds}
      onChoose={(kind) => set(kind ? { kind, value: text } : undefined)}
    />
  );
}

function ValueField({ hook, moment }: MomentProps): ReactNode {
  const { title, help } = MOMENTS[moment];
  const { kind } = membersOf(usePlace(`${hook}.${moment}`).value);
  if (!kind) return null;
  const isScript = kind === "script";
  return (
    <>
      <CodeField
        name={`${hook}.${moment}.value`}
        label={isScript ? `${title}: the script` : `${title}: the output, as JSON`}
        language={isScript ? "javascript" : "json"}
        minLines={2}
        help={isScript && help}
      />
      <Refused name={`${hook}.${moment}`} />
    </>
  );
}

/** The blocks that can take a hook, by key. */
function useBlockChoices(target: Target): Record<string, string> {
  const declarations = useDeclarations().data;
  const blocks = useTool<CanvasView>("get_canvas", { target, layout: true }).data?.blocks ?? [];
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
              <KindField hook={hook} moment="onBefore" />
              <KindField hook={hook} moment="onAfter" />
            </ItemLine>
            <Refused name={hook} />
            <ValueField hook={hook} moment="onBefore" />
            <ValueField hook={hook} moment="onAfter" />
          </>
        )}
      </ItemList>
    </Group>
  );
}
