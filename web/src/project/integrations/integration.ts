import type { Variant } from "../../api/integrations";

export const GROUP_TITLES = { database: "Database", kv: "Key-value store", queue: "Queue" };

export const VARIANTS: (Variant & { about: string })[] = [
  { group: "database", variant: "SQLite", about: "Needs no server" },
  { group: "database", variant: "PostgreSQL", about: "Your own server" },
  { group: "kv", variant: "Embedded", about: "Needs no server" },
  { group: "kv", variant: "Redis", about: "Your own server" },
  { group: "queue", variant: "Embedded", about: "Needs no server" },
  { group: "queue", variant: "Redis", about: "Streams" },
  { group: "queue", variant: "NATS", about: "JetStream" },
];

/** A cluster cannot use SQLite, since the file would exist on one node only. */
export const CLUSTER_VARIANTS = VARIANTS.filter(({ variant }) => variant !== "SQLite");
