import type { Reference } from "../code/references";
import { writeReference } from "../code/write-reference";
import { toast } from "../ui/toast";
import type { Recipient } from "./form-context";

export const OUT_OF_REACH =
  "A script reads only the block just before it. To reach this one, save its output under a name in its settings.";

/** Writes a reference into a field, or tells why it cannot. */
export function giveReference(
  recipient: Recipient | undefined,
  reference: Reference,
  position?: number,
): void {
  if (!recipient) {
    toast("This field takes only fixed text.");
  } else if (!writeReference(recipient.view, recipient.notation, reference, position)) {
    toast(OUT_OF_REACH);
  }
}
