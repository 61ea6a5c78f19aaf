import "./copyable.css";

import type { ReactNode } from "react";

import { CopyButton } from "./copy-button";

/** A command, an address or a secret, to be taken elsewhere. `label` names the button. */
export function Copyable({ label, text }: { label: string; text: string }): ReactNode {
  return (
    <div className="copyable">
      <code className="grow">{text}</code>
      <CopyButton label={label} text={text} />
    </div>
  );
}
