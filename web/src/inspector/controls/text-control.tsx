import { startCompletion } from "@codemirror/autocomplete";
import type { EditorView } from "@codemirror/view";
import { ChevronDown } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { flushSync } from "react-dom";

import { isSameJson, type Json } from "../../api/json";
import { isScript } from "../../code/scope";
import { useForm } from "../form-context";
import { takes } from "../shapes";
import { FieldEditor } from "./field-editor";
import { FieldFrame } from "./frames";
import { ScriptToggle, useScriptToggle } from "./script-toggle";
import type { SlotProps } from "./slot";
import { literalIn, textOfValue, type TypedText, typeNameOf, valueOfText } from "./typed-text";

const CODE_LINES = 6;

interface TextControlProps extends SlotProps {
  aside?: ReactNode;
  /**
   * A parent that has another control for fixed values passes this, since toggling unmounts this
   * one.
   */
  onToggleScript?: () => void;
}

/** Text, a number, or any value that can be typed, and `js:` where the shape takes it. */
export function TextControl({ slot, aside, onToggleScript }: TextControlProps): ReactNode {
  const { canvas, isReadOnly } = useForm();
  const { value, onChange, suggestions } = slot;
  // Null would unset a field of the block itself.
  const shape = {
    ...slot.shape,
    takesNull: /[.[]/.test(slot.path) ? slot.shape.takesNull : undefined,
  };
  const viewRef = useRef<EditorView>(null);
  const toggleScript = useScriptToggle(slot);

  // "1." is kept for as long as the value is the 1 that it stands for.
  const [kept, setKept] = useState<{ typed: TypedText; value: Json | undefined }>();
  const typed = kept && isSameJson(kept.value, value) ? kept.typed : textOfValue(value, shape);
  const literal = takes(shape, "text") ? literalIn(typed.text, shape) : undefined;

  function type(text: string): void {
    const next = { text, staysText: typed.staysText && text !== "" };
    const nextValue = valueOfText(next, shape);
    setKept({ typed: next, value: nextValue });
    onChange(nextValue);
  }

  function switchType(): void {
    setKept(undefined);
    onChange(typeof value === "string" ? literal : typed.text);
  }

  function toggleAndFocus(): void {
    flushSync(toggleScript);
    viewRef.current?.dispatch({ selection: { anchor: viewRef.current.state.doc.length } });
    viewRef.current?.focus();
  }

  function suggest(): void {
    if (!viewRef.current) return;
    viewRef.current.focus();
    startCompletion(viewRef.current);
  }

  const takesTemplates = canvas.kind === "flow" && takes(shape, "text");
  const notation = shape.scripts && (takesTemplates ? "template" : "value");
  const placeholder =
    slot.fallback === undefined ? slot.placeholder : textOfValue(slot.fallback, shape).text;
  return (
    <FieldFrame slot={slot} aside={aside}>
      {(control, problems) => (
        <FieldEditor
          slot={{ ...slot, placeholder }}
          text={typed.text}
          onText={type}
          notation={notation}
          language={typeof value === "object" ? "json" : "text"}
          control={control}
          problems={problems}
          viewRef={viewRef}
        >
          {literal !== undefined && (
            <button
              type="button"
              className="param-chip"
              title={`Change to ${typeNameOf(typeof value === "string" ? literal : "")}`}
              onClick={switchType}
            >
              {typeNameOf(value)}
            </button>
          )}
          {!isReadOnly && !isScript(value) && Boolean(suggestions?.length) && (
            <button
              type="button"
              className="param-chip"
              aria-label="Suggest"
              tabIndex={-1}
              onClick={suggest}
            >
              <ChevronDown />
            </button>
          )}
          {!isReadOnly && notation && (
            <ScriptToggle
              isOn={isScript(value)}
              isTabStop={false}
              onToggle={onToggleScript ?? toggleAndFocus}
            />
          )}
        </FieldEditor>
      )}
    </FieldFrame>
  );
}

/** A field that is always a script, or SQL. */
export function CodeControl({ slot, aside }: TextControlProps): ReactNode {
  const isSql = slot.shape.kind === "sql";
  return (
    <FieldFrame slot={slot} aside={aside}>
      {(control, problems) => (
        <FieldEditor
          slot={{ lines: isSql ? 1 : CODE_LINES, ...slot }}
          text={textOfValue(slot.value, slot.shape).text}
          onText={(text) => slot.onChange(text || undefined)}
          notation={isSql ? "sql" : "code"}
          language="sql"
          control={control}
          problems={problems}
        />
      )}
    </FieldFrame>
  );
}
