import { Trash2 } from "lucide-react";

import type { Tool } from "../../api/results";
import { ConfirmDialog } from "../../ui/confirm-dialog";
import type { MenuItem } from "../../ui/menu";
import type { OpenDialog } from "../../ui/use-dialog";
import { change } from "../change";

interface Deletion {
  verb?: "Delete" | "Revoke";
  name: string;
  /** What is lost, and what stays. */
  consequence: string;
  tool: Tool;
  args: object;
}

/** Returns a menu item that deletes a row after a confirmation. */
export function deleteCommand(open: OpenDialog, deletion: Deletion): MenuItem {
  const { verb = "Delete", name, consequence, tool, args } = deletion;
  return {
    label: verb,
    icon: Trash2,
    isDangerous: true,
    startsGroup: true,
    onChoose: () =>
      open((close) => (
        <ConfirmDialog
          title={`${verb} ${name}?`}
          action={verb}
          onConfirm={() => change(tool, args, `${verb}d ${name}.`)}
          onClose={close}
        >
          {consequence}
        </ConfirmDialog>
      )),
  };
}
