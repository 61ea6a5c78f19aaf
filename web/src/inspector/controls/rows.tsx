import { ArrowDown, ArrowUp, Plus, X } from "lucide-react";
import type { MouseEvent, ReactNode } from "react";
import { flushSync } from "react-dom";

import { Button, IconButton } from "../../ui/button";
import { useForm } from "../form-context";

const INPUTS = "[role=textbox], select:not(.param-chain), input:not([type=radio])";

function listAround({ currentTarget }: MouseEvent): Element | null {
  return currentTarget.closest(".param-rows");
}

interface RowsProps {
  /** What can be added, by the noun for it. */
  adders: Record<string, () => void>;
  children: ReactNode;
}

/** Rows, and the buttons that add one. A new row gets the focus. */
export function Rows({ adders, children }: RowsProps): ReactNode {
  const { isReadOnly } = useForm();

  function addRow(event: MouseEvent, add: () => void): void {
    const list = listAround(event);
    flushSync(add);
    list?.lastElementChild?.previousElementSibling?.querySelector<HTMLElement>(INPUTS)?.focus();
  }

  return (
    <div className="param-rows">
      {children}
      {!isReadOnly && (
        <div className="param-adders">
          {Object.entries(adders).map(([noun, add]) => (
            <Button key={noun} look="quiet" icon={Plus} onClick={(event) => addRow(event, add)}>
              Add {noun}
            </Button>
          ))}
        </div>
      )}
    </div>
  );
}

export function RemoveButton({
  what,
  onRemove,
}: {
  what: string;
  onRemove: () => void;
}): ReactNode {
  if (useForm().isReadOnly) return null;

  function remove(event: MouseEvent): void {
    listAround(event)?.querySelector<HTMLElement>(":scope > .param-adders > button")?.focus();
    onRemove();
  }

  return <IconButton label={`Remove ${what}`} icon={X} onClick={remove} />;
}

interface MoveButtonsProps {
  keys: string[];
  index: number;
  onOrder: (keys: string[]) => void;
}

export function MoveButtons({ keys, index, onOrder }: MoveButtonsProps): ReactNode {
  const key = keys[index];
  if (useForm().isReadOnly || key === undefined || keys.length < 2) return null;

  function mover(label: string, icon: typeof ArrowUp, to: number): ReactNode {
    const isAtEnd = to < 0 || to >= keys.length;
    function move({ currentTarget }: MouseEvent<HTMLElement>): void {
      if (isAtEnd || key === undefined) return;
      flushSync(() => onOrder(keys.toSpliced(index, 1).toSpliced(to, 0, key)));
      currentTarget.focus();
    }
    // A button that became disabled would drop the focus.
    return (
      <IconButton
        label={`Move ${key} ${label}`}
        icon={icon}
        aria-disabled={isAtEnd}
        onClick={move}
      />
    );
  }

  return (
    <>
      {mover("up", ArrowUp, index - 1)}
      {mover("down", ArrowDown, index + 1)}
    </>
  );
}
