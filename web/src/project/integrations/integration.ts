import type { UseQueryResult } from "@tanstack/react-query";

import type { ApiError } from "../../api/client";
import { useHasRole } from "../../api/me";
import { useTool } from "../../api/queries";

export const GROUP_TITLES = { database: "Database", kv: "Key-value store", queue: "Queue" };

export interface Variant {
  group: keyof typeof GROUP_TITLES;
  variant: string;
}

export interface Integration extends Variant {
  id: string;
  name: string;
  hasProdConfig: boolean;
  hasDevConfig: boolean;
  syncDev: boolean;
}

export const VARIANTS: (Variant & { about: string })[] = [
  { group: "database", variant: "SQLite", about: "Needs no server" },
  { group: "database", variant: "PostgreSQL", about: "Your own server" },
  { group: "kv", variant: "Embedded", about: "Needs no server" },
  { group: "kv", variant: "Redis", about: "Your own server" },
  { group: "queue", variant: "Embedded", about: "Needs no server" },
  { group: "queue", variant: "Redis", about: "Streams" },
  { group: "queue", variant: "NATS", about: "JetStream" },
];

/** A viewer is told of none. */
export function useIntegrations(): UseQueryResult<Integration[], ApiError> {
  return useTool("list_integrations", {}, { enabled: useHasRole("creator") });
}
