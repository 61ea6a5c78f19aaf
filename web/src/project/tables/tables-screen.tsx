import "./tables.css";

import { Database, Lock, Plus, Table2 } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { Link, useSearchParams } from "wouter";

import { useIntegrations } from "../../api/integrations";
import { useHasRole } from "../../api/me";
import { useTool } from "../../api/queries";
import type { Integration } from "../../api/types";
import { Button } from "../../ui/button";
import { Select } from "../../ui/options";
import { Page } from "../../ui/page";
import { Empty, Loaded, Notice, QueryFallback } from "../../ui/states";
import { useDialog } from "../../ui/use-dialog";
import { namesById } from "../form/choices";
import { useQueryValue } from "../list/use-query-value";
import { NewTableDialog } from "./schema-dialogs";
import { TableView } from "./table-view";

const TITLE = "Tables";
const ABOUT = "What your databases hold. Development's rows can be edited here.";
const ENVIRONMENTS = { development: "Development", production: "Production" };

interface DatabaseProps {
  database: Integration;
  databases: Integration[];
}

function DatabaseScreen({ database, databases }: DatabaseProps): ReactNode {
  const [address, setAddress] = useSearchParams();
  const [dialog, open] = useDialog();
  const env = address.get("env") === "production" ? "production" : "development";
  const mayRead = useHasRole("admin") || env === "development";
  const isReadOnly = env === "production" || database.syncDev;
  const list = useTool("list_tables", { integrationId: database.id, env }, { enabled: mayRead });
  const tables = list.data?.tables ?? [];
  const [named, setNamed] = useQueryValue("table");
  const table = named || tables[0];
  // Otherwise a table that someone makes meanwhile could become the first, and take the screen.
  useEffect(() => {
    if (!named && table) setNamed(table);
  });

  /** The search, the order and the page are left behind, since they belong to one table. */
  function go(to: { database?: string; env?: string; table?: string }): void {
    setAddress({ database: database.id, env, ...to });
  }

  function create(): void {
    open((close) => (
      <NewTableDialog
        database={database}
        onCreated={(made) => go({ table: made })}
        onClose={close}
      />
    ));
  }

  function content(): ReactNode {
    if (!mayRead) return <Empty icon={Lock} title="Production's data needs the admin role" />;
    if (!list.data) return <QueryFallback query={list} />;
    if (table !== undefined && tables.includes(table))
      return <TableView key={`${env} ${table}`} {...{ database, table, env, isReadOnly }} />;
    return (
      <div className="card">
        <Empty icon={Table2} title={table ? `There is no table ${table} here` : "No tables yet"}>
          {env === "production" && <p>Production gets new tables with the next promotion.</p>}
          {!isReadOnly && !table && <Button onClick={create}>Create the first</Button>}
        </Empty>
      </div>
    );
  }

  const creating = !isReadOnly && (
    <Button look="primary" icon={Plus} onClick={create}>
      New table
    </Button>
  );
  return (
    <Page title={TITLE} about={ABOUT} actions={creating}>
      <div className="listing-filters tables-bar">
        <Select
          label="Database"
          titles={namesById(databases)}
          value={database.id}
          onChoose={(id) => go({ database: id })}
        />
        <Select
          label="Environment"
          titles={ENVIRONMENTS}
          value={env}
          onChoose={(chosen) => go({ env: chosen, ...(table && { table }) })}
        />
        {table !== undefined && tables.length > 0 && (
          <Select
            label="Table"
            titles={Object.fromEntries([...tables, table].map((name) => [name, name]))}
            value={table}
            onChoose={(name) => go({ table: name })}
          />
        )}
      </div>
      {isReadOnly && mayRead && (
        <Notice tone="info">
          {env === "development" && "Development uses production's settings for this database. "}
          Production's rows are read-only here.
        </Notice>
      )}
      {content()}
      {dialog}
    </Page>
  );
}

export function TablesScreen(): ReactNode {
  const integrations = useIntegrations();
  const [address] = useSearchParams();
  const wanted = address.get("database");
  const databases = integrations.data?.filter(({ group }) => group === "database") ?? [];
  const database = wanted
    ? databases.find(({ id }) => id === wanted)
    : (databases.find(({ name }) => name === "main") ?? databases[0]);
  if (database) return <DatabaseScreen key={database.id} {...{ database, databases }} />;

  return (
    <Page title={TITLE} about={ABOUT}>
      <Loaded query={integrations}>
        {() => (
          <Empty icon={Database} title={wanted ? "That database is gone" : "No databases yet"}>
            <Link href="/integrations" className="button">
              Go to Integrations
            </Link>
          </Empty>
        )}
      </Loaded>
    </Page>
  );
}
