import type { ReactNode } from "react";

import { IconButton } from "../ui/button";
import { keysText } from "../ui/keys";
import type { MenuItem } from "../ui/menu";
import { type Command, isAvailable, perform } from "./commands";
import { type Editor, useDocument, useEditor } from "./editor";

export function tooltipOf({ title, keys }: Command): string {
  return keys ? `${title} (${keysText(keys)})` : title;
}

/** The commands that are available now, with a line between the groups. */
export function menuItemsOf(editor: Editor, ...groups: Command[][]): MenuItem[] {
  return groups.flatMap((commands) =>
    commands
      .filter((command) => isAvailable(editor, command))
      .map((command, index) => ({
        label: command.title,
        icon: command.icon,
        hint: keysText(command.keys),
        startsGroup: index === 0,
        onChoose: () => void perform(editor, command),
      })),
  );
}

interface CommandButtonProps {
  command: Command & Required<Pick<Command, "icon">>;
  isPressed?: boolean;
  isRepeatable?: boolean;
}

export function CommandButton({ command, isPressed, isRepeatable }: CommandButtonProps): ReactNode {
  const editor = useEditor();
  const isEnabled = useDocument(() => isAvailable(editor, command));
  if (!editor.mayEdit && !command.allowsViewer) return null;
  return (
    <IconButton
      label={command.title}
      title={tooltipOf(command)}
      icon={command.icon}
      disabled={!isEnabled}
      aria-pressed={isPressed}
      isRepeatable={isRepeatable}
      onClick={() => void perform(editor, command)}
    />
  );
}
