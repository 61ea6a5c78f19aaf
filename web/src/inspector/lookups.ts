// Queries for the names that fields suggest: app config keys, tables and columns.

import type { Completion } from "@codemirror/autocomplete";

import { useIntegrations } from "../api/integrations";
import { isObject, itemsOf, type JsonObject } from "../api/json";
import { useHasRole } from "../api/me";
import { useAll } from "../api/pages";
import { useTool } from "../api/queries";
import type { Integration } from "../api/types";

export function useConfigKeys(): string[] {
  const enabled = useHasRole("creator");
  const keys = useAll("list_app_config", {}, { enabled }).data;
  return keys?.map(({ keyName }) => keyName) ?? [];
}

export interface Schema {
  database?: Integration;
  /** Undefined until they are known. */
  tables?: string[];
  columns: Completion[];
  /** Why the database could not be read. */
  error?: string;
}

/** The tables of a block's database, and the columns of those that the block reads. */
export function useSchema(data: JsonObject, hasTable: boolean): Schema {
  const database = useIntegrations(hasTable).data?.find(
    ({ id, name, group }) =>
      group === "database" && (data.connection === id || data.connection === name),
  );
  const integrationId = database?.id;
  const enabled = hasTable && integrationId !== undefined;
  const list = useTool("get_integration_schema_details", { integrationId }, { enabled });
  // The tool gives names, or details if it is asked about certain tables.
  const names = list.data?.tables.filter((table) => typeof table === "string");

  // The tool refuses a name that is half typed, so it is asked only about tables that exist.
  const joins = itemsOf(data.joins).filter(isObject);
  const used = [{ table: data.tableName, alias: undefined }, ...joins];
  const tables = names?.filter((name) => used.some(({ table }) => table === name)) ?? [];
  const details = useTool(
    "get_integration_schema_details",
    { integrationId, tables },
    { enabled: enabled && tables.length > 0 },
  );

  const described = details.data?.tables.filter((table) => typeof table !== "string");
  const columns = used.flatMap(({ table, alias }) => {
    const prefix = joins.length > 0 ? `${alias || table}.` : "";
    const found = described?.find((each) => each.table === table);
    return (found?.columns ?? []).map(({ name, type }) => ({ label: prefix + name, detail: type }));
  });
  return { database, tables: names, columns, error: list.error?.message };
}
