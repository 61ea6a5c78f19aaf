// What the project has that a field can name.

import type { Completion } from "@codemirror/autocomplete";
import { useQuery } from "@tanstack/react-query";

import { callTool } from "../api/client";
import { isObject, type JsonObject } from "../api/json";
import { useHasRole } from "../api/me";
import { useTool } from "../api/queries";
import { useSession } from "../api/session";
import { itemsOf } from "./shapes";

const PAGES_MAX = 20;

export interface Named {
  id: string;
  name: string;
}

export interface Integration extends Named {
  group: string;
  variant: string;
}

/** The items of all pages of a list. Undefined until they are known. */
export function useWholeList<Item>(tool: string, enabled = true): Item[] | undefined {
  const projectId = useSession((session) => session.projectId);
  async function readPages(): Promise<Item[]> {
    const all: Item[] = [];
    for (let page = 1; page <= PAGES_MAX; page++) {
      const { items, hasNext } = await callTool<{ items: Item[]; hasNext: boolean }>(tool, {
        page,
      });
      all.push(...items);
      if (!hasNext) break;
    }
    return all;
  }
  return useQuery({ queryKey: [tool, projectId, "whole"], queryFn: readPages, enabled }).data;
}

export function useConfigKeys(): string[] {
  const keys = useWholeList<{ keyName: string }>("list_app_config", useHasRole("creator"));
  return keys?.map(({ keyName }) => keyName) ?? [];
}

export function useIntegrations(isNeeded = true): Integration[] | undefined {
  const enabled = useHasRole("creator") && isNeeded;
  return useTool<Integration[]>("list_integrations", {}, { enabled }).data;
}

export interface Schema {
  /** Undefined until they are known. */
  tables?: string[];
  columns: Completion[];
  /** Why the database could not be read. */
  error?: string;
}

interface TableDetails {
  table: string;
  columns: { name: string; type: string }[];
}

/** The tables of a block's database, and the columns of those that the block reads. */
export function useSchema(data: JsonObject, hasTable: boolean): Schema {
  const integrationId = useIntegrations(hasTable)?.find(
    ({ id, name, group }) =>
      group === "database" && (data.connection === id || data.connection === name),
  )?.id;
  const enabled = hasTable && integrationId !== undefined;
  const list = useTool<{ tables: string[] }>(
    "get_integration_schema_details",
    { integrationId },
    { enabled },
  );

  // The tool refuses a name that is half typed, so it is asked only about tables that exist.
  const joins = itemsOf(data.joins).filter(isObject);
  const used = [{ table: data.tableName, alias: undefined }, ...joins];
  const tables = list.data?.tables.filter((name) => used.some(({ table }) => table === name)) ?? [];
  const details = useTool<{ tables: TableDetails[] }>(
    "get_integration_schema_details",
    { integrationId, tables },
    { enabled: enabled && tables.length > 0 },
  );

  const columns = used.flatMap(({ table, alias }) => {
    const prefix = joins.length > 0 ? `${alias || table}.` : "";
    const found = details.data?.tables.find((each) => each.table === table);
    return (found?.columns ?? []).map(({ name, type }) => ({ label: prefix + name, detail: type }));
  });
  return { tables: list.data?.tables, columns, error: list.error?.message };
}
