/** Each type, and the variant of queue that it reads. */
export const TRIGGER_TYPES: Record<string, { title: string; variant?: string }> = {
  schedule: { title: "Schedule" },
  embedded: { title: "Built-in queue", variant: "Embedded" },
  redis: { title: "Redis stream", variant: "Redis" },
  nats: { title: "NATS stream", variant: "NATS" },
  failure: { title: "Failure" },
  internal: { title: "Another canvas" },
};

export function readsAQueue(type: string): boolean {
  return TRIGGER_TYPES[type]?.variant !== undefined;
}
