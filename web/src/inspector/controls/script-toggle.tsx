import { type ReactNode, useState } from "react";

import { type Json, toJsonText, tryParseJson } from "../../api/json";
import { isScript } from "../../code/scope";
import { scriptReturning } from "../../code/write-reference";
import type { Slot } from "./slot";

const RETURNED = /^js:\s*return\s+(.*?);?\s*$/s;

/** Switches a place between a fixed value and a script. Switching back loses nothing. */
export function useScriptToggle({ value, onChange }: Slot): () => void {
  const [last, setLast] = useState<{ before: Json | undefined; after: Json | undefined }>();
  const fixedBefore = isScript(last?.before) ? undefined : last?.before;

  function converted(): Json | undefined {
    if (last && last.after === value) return last.before;
    if (isScript(value)) return tryParseJson(RETURNED.exec(value)?.[1] ?? "") ?? fixedBefore;
    return scriptReturning(value === undefined || value === "" ? "" : toJsonText(value));
  }

  return () => {
    const after = converted();
    setLast({ before: value, after });
    onChange(after);
  };
}

interface ScriptToggleProps {
  isOn: boolean;
  /** False in a text field, where typing `js:` does the same. */
  isTabStop: boolean;
  onToggle: () => void;
}

export function ScriptToggle({ isOn, isTabStop, onToggle }: ScriptToggleProps): ReactNode {
  return (
    <button
      type="button"
      className="param-chip param-script-toggle"
      aria-label="Compute with JS"
      aria-pressed={isOn}
      title={isOn ? "Use a fixed value" : "Compute this with a script"}
      tabIndex={isTabStop ? 0 : -1}
      onClick={onToggle}
    >
      JS
    </button>
  );
}
