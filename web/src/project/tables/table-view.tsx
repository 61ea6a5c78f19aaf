import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Columns3, Eye, Pencil, Plus, Search, Table2, Trash2 } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";

import { callTool } from "../../api/client";
import { useSession } from "../../api/session";
import type { TablePage } from "../../api/types";
import { Button } from "../../ui/button";
import { ConfirmDialog } from "../../ui/confirm-dialog";
import { counted } from "../../ui/counted";
import type { MenuItem } from "../../ui/menu";
import { Pager } from "../../ui/pager";
import { Empty, Loaded, Notice } from "../../ui/states";
import { useDialog } from "../../ui/use-dialog";
import { SearchBox } from "../list/search-box";
import { useQueryValue } from "../list/use-query-value";
import { type Cell, cellsOf, hasUsableKey, textOf } from "./cells";
import { RowDialog } from "./row-dialog";
import { type Order, RowGrid } from "./row-grid";
import { deleteRow, type TableRef } from "./row-writes";
import { NewColumnDialog } from "./schema-dialogs";

/** A search reads the whole table, so it waits for a pause in the typing. */
const SEARCH_PAUSE_MS = 250;

function useDebounced(text: string): string {
  const [settled, setSettled] = useState(text);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(text), SEARCH_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [text]);
  return settled;
}

function keyText(row: Cell[]): string {
  const key = row.filter(({ isKey }) => isKey);
  return key.map((cell) => `${cell.column.name} ${textOf(cell)}`).join(" and ");
}

interface TableViewProps extends TableRef {
  env: "development" | "production";
  isReadOnly: boolean;
}

/** Give it a `key`, so that one table's rows never stand in for another's while those load. */
export function TableView({ database, table, env, isReadOnly }: TableViewProps): ReactNode {
  const projectId = useSession((session) => session.projectId);
  const [dialog, open] = useDialog();
  const [typed, setTyped] = useQueryValue("search");
  const [sort, setSort] = useQueryValue("sort");
  const [direction, setDirection] = useQueryValue("direction");
  const [pageText, setPage] = useQueryValue("page");
  const page = Math.max(1, Number.parseInt(pageText) || 1);
  const search = useDebounced(typed.trim());
  const order = { sort, descending: direction === "descending" };
  const ref = { database, table };

  const args = { integrationId: database.id, env, table, search, page, ...(sort && order) };
  const query = useQuery({
    queryKey: ["read_table", projectId, args],
    queryFn: () => callTool("read_table", args),
    placeholderData: keepPreviousData,
  });

  function setOrder(next: Order): void {
    setSort(next.sort);
    setDirection(next.descending ? "descending" : "");
  }

  const mayEdit = (row: Cell[]): boolean => !isReadOnly && hasUsableKey(row);

  function openRow(cells: Cell[]): void {
    const mode = mayEdit(cells) ? "edit" : "read";
    open((close) => <RowDialog table={ref} {...{ cells, mode }} onClose={close} />);
  }

  function addRow(shown: TablePage): void {
    open((close) => <RowDialog table={ref} cells={cellsOf(shown)} mode="add" onClose={close} />);
  }

  function addColumn({ columns }: TablePage): void {
    const taken = columns.map(({ name }) => name);
    open((close) => <NewColumnDialog {...ref} taken={taken} onClose={close} />);
  }

  function askToDelete(row: Cell[]): void {
    open((close) => (
      <ConfirmDialog
        title="Delete the row?"
        action="Delete"
        onConfirm={() => deleteRow(ref, row)}
        onClose={close}
      >
        The row with {keyText(row)} is deleted from {table} in development. This cannot be undone.
      </ConfirmDialog>
    ));
  }

  function commandsOf(row: Cell[]): MenuItem[] {
    if (!mayEdit(row)) return [{ label: "Show", icon: Eye, onChoose: () => openRow(row) }];
    return [
      { label: "Edit", icon: Pencil, onChoose: () => openRow(row) },
      {
        label: "Delete",
        icon: Trash2,
        isDangerous: true,
        startsGroup: true,
        onChoose: () => askToDelete(row),
      },
    ];
  }

  function show(shown: TablePage): ReactNode {
    const isBare = shown.total === 0 && !search && !query.isPlaceholderData;
    return (
      <>
        {query.error && <Notice tone="bad">{query.error.message}</Notice>}
        {!isReadOnly && shown.primaryKey.length === 0 && (
          <Notice tone="info">It has no primary key, so its rows cannot be edited here.</Notice>
        )}
        <RowGrid page={shown} onOrder={setOrder} onOpen={openRow} {...{ order, commandsOf }} />
        {shown.items.length === 0 && (
          <Empty icon={isBare ? Table2 : Search} title={isBare ? "No rows yet" : "No rows match"} />
        )}
        <Pager page={page} hasNext={shown.hasNext} onPage={(to) => setPage(String(to))} />
      </>
    );
  }

  const { data } = query;
  return (
    <>
      <div className="listing-filters tables-bar">
        <SearchBox noun="rows" value={typed} onChange={setTyped} />
        <span className="grow muted" role="status">
          {data && counted(data.total, "row")}
        </span>
        {data && !isReadOnly && (
          <>
            <Button icon={Columns3} onClick={() => addColumn(data)}>
              New column
            </Button>
            <Button icon={Plus} onClick={() => addRow(data)}>
              New row
            </Button>
          </>
        )}
      </div>
      <Loaded query={query}>{show}</Loaded>
      {dialog}
    </>
  );
}
