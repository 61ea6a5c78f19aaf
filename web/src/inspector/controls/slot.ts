import type { Completion } from "@codemirror/autocomplete";
import type { ReactNode } from "react";

import type { Json } from "../../api/json";
import type { FieldDeclaration, Shape } from "../../api/types";
import type { Wording } from "../../model/wording";

/** One place in a block's data, and how to present it. */
export interface Slot extends Wording {
  label: string;
  /** As the server's issues spell it, such as `conditions[0].lhs`. */
  path: string;
  shape: Shape;
  value: Json | undefined;
  /** Passing undefined clears the value. */
  onChange: (value: Json | undefined) => void;
  /** The default that the server uses while the slot is empty. */
  fallback?: Json;
  isRequired?: boolean;
  /** Only screen readers get its label, as in a row. */
  hidesLabel?: boolean;
  picks?: FieldDeclaration["picks"];
  suggestions?: Completion[];
}

export interface SlotProps {
  slot: Slot;
}

/** For a control that holds others, of whatever shape. */
export interface ParentProps extends SlotProps {
  renderSlot: (slot: Slot) => ReactNode;
}
