import { X } from "lucide-react";
import type { ReactNode } from "react";

import { TextField } from "../../project/form/fields";
import { useForm } from "../../project/form/form";
import { ItemList } from "../../project/form/item-list";
import { IconButton } from "../../ui/button";

interface RowProps {
  /** The item's place. */
  name: string;
  noun: string;
  children: ReactNode;
}

/** The first line of a list's item, which ends in the button that removes the item. */
export function Row({ name, noun, children }: RowProps): ReactNode {
  const { set } = useForm();
  return (
    <div className="form-line">
      {children}
      <IconButton label={`Remove the ${noun}`} icon={X} onClick={() => set(name, undefined)} />
    </div>
  );
}

export function Pairs({ name, noun }: { name: string; noun: string }): ReactNode {
  return (
    <ItemList name={name} noun={noun} blank={{ name: "", value: "" }}>
      {(place) => (
        <Row name={place} noun={noun}>
          <TextField name={`${place}.name`} label="Name" placeholder="Name" isCode />
          <TextField name={`${place}.value`} label="Value" placeholder="Value" isCode />
        </Row>
      )}
    </ItemList>
  );
}
