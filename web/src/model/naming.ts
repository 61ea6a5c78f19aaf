// How a route, a workflow, a flow or a custom block is called, and where it is found.

import type { Target } from "../api/types";

export function titleOf({ name, label }: { name: string; label?: string }): string {
  return label || name.replace(/^user_defined\.project\./, "");
}

export function canvasPathOf({ kind, id }: Target): string {
  return `/canvas/${kind}/${id}`;
}
