import type { ReactNode } from "react";

import { TextField } from "../../project/form/fields";
import { ItemLine, ItemList } from "../../project/form/item-list";

export function Pairs({ name, noun }: { name: string; noun: string }): ReactNode {
  return (
    <ItemList name={name} noun={noun} blank={{ name: "", value: "" }}>
      {(path) => (
        <ItemLine name={path} noun={noun}>
          <TextField name={`${path}.name`} label="Name" placeholder="Name" isCode />
          <TextField name={`${path}.value`} label="Value" placeholder="Value" isCode />
        </ItemLine>
      )}
    </ItemList>
  );
}
