import type { DragEvent, HTMLAttributes } from "react";

import type { Reference } from "../../code/references";
import { droppedReference, isDraggingReference } from "../../code/drag-reference";
import { scriptReturning } from "../../code/write-reference";
import { toast } from "../../ui/toast";
import { OUT_OF_REACH } from "../insert-reference";

/**
 * The props of an element that takes the values which no text field inside it takes. `onScript`
 * gets a script that returns the value.
 */
export function dropTarget(
  onScript: (script: string, reference: Reference) => void,
): HTMLAttributes<HTMLElement> {
  return {
    className: "param-drop-target",
    onDragOver(event: DragEvent): void {
      if (isDraggingReference(event.dataTransfer)) event.preventDefault();
    },
    onDrop(event: DragEvent): void {
      const reference = droppedReference(event.dataTransfer);
      if (!reference || event.defaultPrevented) return;
      event.preventDefault();
      if (reference.expression) onScript(scriptReturning(reference.expression), reference);
      else toast(OUT_OF_REACH);
    },
  };
}
