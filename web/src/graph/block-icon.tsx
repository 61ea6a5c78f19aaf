import { createElement, type ReactNode } from "react";

import { placingOf } from "./block-groups";

export function BlockIcon({ type }: { type: string }): ReactNode {
  return createElement(placingOf(type).icon);
}
