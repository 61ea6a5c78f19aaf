import { type ReactNode, useRef, useState } from "react";
import { flushSync } from "react-dom";

import type { Json } from "../../api/json";
import { isScript } from "../../code/scope";
import { useForm } from "../form-context";
import { COMPUTED_TEXT } from "../shapes";
import { dropTarget } from "./drop-target";
import { ScriptToggle, useScriptToggle } from "./script-toggle";
import type { SlotProps } from "./slot";
import { TextControl } from "./text-control";

interface ComputableProps extends SlotProps {
  /** The control for a fixed value, which puts `toggle` beside its label. */
  children: (toggle: ReactNode) => ReactNode;
}

/** Lets a script take the place of a control that is not a text field, if the shape allows it. */
export function Computable({ slot, children }: ComputableProps): ReactNode {
  const { isReadOnly } = useForm();
  const host = useRef<HTMLDivElement>(null);
  const toggleScript = useScriptToggle(slot);
  // Deleting "js:" must not take the field away from under the caret.
  const [isTyping, setTyping] = useState(false);
  const isText = isScript(slot.value) || isTyping;
  if (!slot.shape.scripts) return children(null);

  function toggle(): void {
    flushSync(() => {
      setTyping(false);
      toggleScript();
    });
    const control = host.current?.querySelector<HTMLElement>("[role=textbox], select, input");
    control?.focus();
    if (control?.isContentEditable) getSelection()?.collapse(control, control.childNodes.length);
  }

  function type(text: Json | undefined): void {
    setTyping(true);
    slot.onChange(text);
  }

  return (
    <div
      ref={host}
      {...dropTarget((script) => slot.onChange(script))}
      onBlur={() => setTyping(false)}
    >
      {isText ? (
        <TextControl
          slot={{ ...slot, shape: COMPUTED_TEXT, onChange: type }}
          onToggleScript={toggle}
        />
      ) : (
        children(!isReadOnly && <ScriptToggle isOn={false} isTabStop onToggle={toggle} />)
      )}
    </div>
  );
}
