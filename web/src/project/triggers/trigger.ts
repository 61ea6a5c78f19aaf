import type { Environment } from "../../api/types";

/** Each type, and the variant of queue that it reads. */
export const TRIGGER_TYPES: Record<string, { title: string; variant?: string }> = {
  schedule: { title: "Schedule" },
  embedded: { title: "Built-in queue", variant: "Embedded" },
  redis: { title: "Redis stream", variant: "Redis" },
  nats: { title: "NATS stream", variant: "NATS" },
  internal: { title: "Another canvas" },
};

export interface Trigger {
  id: string;
  name: string;
  type: string;
  active: boolean;
  devActive: boolean;
  workflow?: { id: string; name: string } | null;
  flow?: { id: string; name: string };
  disabledReason: string | null;
  /** Why the trigger cannot read its queue, by environment. */
  heldUp?: Partial<Record<Environment, string>>;
  schedule?: string;
  timezone?: string;
  source?: { stream: string };
  nextAt?: Record<Environment, string | null>;
}

export function readsAQueue(type: string): boolean {
  return TRIGGER_TYPES[type]?.variant !== undefined;
}
