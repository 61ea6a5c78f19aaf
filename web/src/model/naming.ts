// How a route, a workflow, a flow, a custom block or a middleware is called, and where it is found.

import type { ItemRef, Target } from "../api/types";

export function titleOf({ name, label }: { name: string; label?: string }): string {
  return label || name.replace(/^user_defined\.project\./, "");
}

export function canvasPathOf({ kind, id }: Target): string {
  return `/canvas/${kind}/${id}`;
}

/** An item's canvas or, for a middleware, its settings. */
export function itemPathOf({ kind, id }: ItemRef): string {
  return kind === "middleware" ? `/middlewares?open=${id}` : canvasPathOf({ kind, id });
}

/** Names an item to the tools that get, save and delete its kind. */
export function idArgumentOf({ kind, id }: ItemRef): Record<string, string> {
  return { [kind === "custom_block" ? "customBlockId" : `${kind}Id`]: id };
}

/** A canvas, with that suite chosen in the panel under it. */
export function suitePathOf(target: Target, suiteId: string): string {
  return `${canvasPathOf(target)}?suite=${suiteId}`;
}
