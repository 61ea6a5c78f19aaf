import { Plus, X } from "lucide-react";
import { type ReactNode, useRef } from "react";
import { flushSync } from "react-dom";

import { itemsOf, type Json } from "../../api/json";
import { Button, IconButton } from "../../ui/button";
import { FieldError } from "./fields";
import { useForm, useField } from "./form";

interface ItemListProps {
  name: string;
  noun: string;
  /** What a new item holds. */
  blank: Json;
  /** Renders an item's controls, given its path. */
  children: (path: string) => ReactNode;
}

export function ItemList({ name, noun, blank, children }: ItemListProps): ReactNode {
  const { value, set } = useField(name);
  const items = itemsOf(value);
  const button = useRef<HTMLButtonElement>(null);

  function add(): void {
    flushSync(() => set([...items, blank]));
    button.current?.previousElementSibling?.querySelector("input")?.focus();
  }

  return (
    <div className="form-list">
      <FieldError name={name} />
      {items.map((_, index) => (
        <div key={index} className="form-box" role="group" aria-label={`${noun} ${index + 1}`}>
          {children(`${name}[${index}]`)}
        </div>
      ))}
      <Button ref={button} icon={Plus} onClick={add}>
        Add {noun}
      </Button>
    </div>
  );
}

interface ItemLineProps {
  /** The item's path. */
  name: string;
  noun: string;
  children: ReactNode;
}

/** The first line of a list's item, which ends in the button that removes the item. */
export function ItemLine({ name, noun, children }: ItemLineProps): ReactNode {
  const { set } = useForm();
  return (
    <div className="form-line">
      {children}
      <IconButton label={`Remove the ${noun}`} icon={X} onClick={() => set(name, undefined)} />
    </div>
  );
}
