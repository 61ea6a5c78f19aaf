import type { LucideIcon } from "lucide-react";
import type { CSSProperties, ReactNode } from "react";

import type { Tone } from "../ui/badge";

/** A word about a block or a wire, in a colour and with an icon. */
export interface Mark {
  tone: Tone;
  icon: LucideIcon;
  label: string;
  /** Draws the wire, or the card's outline, dashed. */
  isDashed?: boolean;
}

/** Reuse the same `Mark` objects between renders, so that their blocks are not rendered again. */
export interface Marks {
  /** By key. */
  blocks: ReadonlyMap<string, Mark>;
  /** By `edgeName`. */
  wires: ReadonlyMap<string, Mark>;
}

interface MarkLabelProps {
  mark: Mark;
  className: string;
  style?: CSSProperties;
}

export function MarkLabel({ mark, className, style }: MarkLabelProps): ReactNode {
  const { tone, icon: Icon, label } = mark;
  return (
    <span className={`block-mark ${className} tone-${tone}`} style={style}>
      <Icon /> {label}
    </span>
  );
}
