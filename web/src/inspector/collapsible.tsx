import { ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";

interface CollapsibleProps {
  title: string;
  /** It opens when this becomes true, and only the person closes it. */
  isNeeded?: boolean;
  children: ReactNode;
}

export function Collapsible({ title, isNeeded = false, children }: CollapsibleProps): ReactNode {
  const [isOpen, setOpen] = useState(isNeeded);
  const [wasNeeded, setWasNeeded] = useState(isNeeded);
  if (isNeeded !== wasNeeded) {
    setWasNeeded(isNeeded);
    if (isNeeded) setOpen(true);
  }
  return (
    <details
      className="inspector-collapsible"
      open={isOpen}
      onToggle={(event) => setOpen(event.currentTarget.open)}
    >
      <summary>
        <ChevronRight />
        {title}
      </summary>
      {isOpen && <div className="stack">{children}</div>}
    </details>
  );
}
