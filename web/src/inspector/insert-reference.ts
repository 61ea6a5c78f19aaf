import type { Reference } from "../code/references";
import { writeReference } from "../code/write-reference";
import { toast } from "../ui/toast";
import type { InsertTarget } from "./form-context";

export const OUT_OF_REACH =
  "A script reads only the block just before it. To reach this one, save its output under a name in its settings.";

/** Writes a reference into a field, or tells why it cannot. */
export function insertReference(
  insertTarget: InsertTarget | undefined,
  reference: Reference,
  position?: number,
): void {
  if (!insertTarget) {
    toast("This field takes only fixed text.");
  } else if (!writeReference(insertTarget.view, insertTarget.notation, reference, position)) {
    toast(OUT_OF_REACH);
  }
}
