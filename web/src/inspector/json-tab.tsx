import type { ReactNode } from "react";
import { create } from "zustand";

import { isObject, isSameJson, type JsonObject, parseJson, toJsonText } from "../api/json";
import { CodeEditor, type LineMark } from "../code/code-editor";
import { Button } from "../ui/button";
import { Field } from "../ui/field";

interface Draft {
  text: string;
  /**
   * The data when the text last parsed. Only differences from it are saved, so others' edits stay.
   */
  base: JsonObject;
  fault?: LineMark;
}

/**
 * Drafts are kept for each block, so that invalid JSON survives a switch to another tab or block.
 */
const useDrafts = create<Record<string, Draft | undefined>>(() => ({}));

function read(text: string): { data: JsonObject } | { fault: LineMark } {
  try {
    const value = parseJson(text);
    if (!isObject(value)) throw new SyntaxError("The data must be an object, in { }");
    return {
      data: Object.fromEntries(Object.entries(value).filter(([, member]) => member !== null)),
    };
  } catch (error) {
    const [, reason, position = "0"] =
      /^(.*?)(?: at position (\d+))?$/s.exec((error as Error).message) ?? [];
    const line = text.slice(0, Number(position)).split("\n").length;
    return { fault: { line, severity: "error", message: `Line ${line}: ${reason}.` } };
  }
}

function patchBetween(before: JsonObject, after: JsonObject): JsonObject {
  const names = Object.keys({ ...before, ...after });
  const differing = names.filter((name) => !isSameJson(before[name], after[name]));
  return Object.fromEntries(differing.map((name) => [name, after[name] ?? null]));
}

interface JsonTabProps {
  /** Tells this block from those of other canvases. */
  id: string;
  data: JsonObject;
  onChange?: (patch: JsonObject) => void;
}

export function JsonTab({ id, data, onChange }: JsonTabProps): ReactNode {
  const kept = useDrafts((drafts) => drafts[id]);
  const isCurrent = kept && (kept.fault || isSameJson(kept.base, data));
  const { text, base, fault }: Draft = isCurrent ? kept : { text: toJsonText(data, 2), base: data };

  function type(next: string): void {
    const result = read(next);
    if ("fault" in result) return useDrafts.setState({ [id]: { text: next, base, ...result } });
    useDrafts.setState({ [id]: { text: next, base: result.data } });
    const patch = patchBetween(base, result.data);
    if (Object.keys(patch).length > 0) onChange?.(patch);
  }

  return (
    <>
      <Field
        label="Data"
        error={fault?.message}
        help={fault && "The block keeps its last valid data until this is mended."}
      >
        {(control) => (
          <CodeEditor
            label="Data"
            language="json"
            value={text}
            onChange={onChange && type}
            minLines={12}
            control={control}
            marks={fault && [fault]}
          />
        )}
      </Field>
      {fault && (
        <div>
          <Button onClick={() => useDrafts.setState({ [id]: undefined })}>Discard this text</Button>
        </div>
      )}
    </>
  );
}
