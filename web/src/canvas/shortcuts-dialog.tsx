import "./shortcuts-dialog.css";

import type { ReactNode } from "react";

import { Dialog } from "../ui/dialog";
import { keysText } from "../ui/keys";
import { COMMAND_GROUPS } from "./commands";

const GESTURES = [
  { title: "Pan", keys: ["Drag or scroll"] },
  { title: "Zoom", keys: ["Mod+scroll"] },
  { title: "Select an area", keys: ["Shift+drag"] },
  { title: "Select one more", keys: ["Shift+click"] },
];

export function ShortcutsDialog({ onClose }: { onClose: () => void }): ReactNode {
  return (
    <Dialog title="Keyboard shortcuts" isWide onClose={onClose}>
      <div className="shortcuts">
        {Object.entries({ ...COMMAND_GROUPS, Mouse: GESTURES }).map(([group, commands]) => (
          <section key={group}>
            <h3>{group}</h3>
            <dl>
              {commands
                .filter(({ keys }) => keys)
                .map(({ title, keys }) => (
                  <div key={title}>
                    <dt>{title}</dt>
                    <dd>
                      <kbd>{keysText(keys)}</kbd>
                    </dd>
                  </div>
                ))}
            </dl>
          </section>
        ))}
      </div>
    </Dialog>
  );
}
