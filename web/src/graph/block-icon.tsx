import { createElement, type ReactNode } from "react";

import { paletteEntryOf } from "./block-groups";

export function BlockIcon({ type }: { type: string }): ReactNode {
  return createElement(paletteEntryOf(type).icon);
}
