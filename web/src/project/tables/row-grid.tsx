import { ArrowDown, ArrowUp, KeyRound } from "lucide-react";
import type { ReactNode } from "react";

import type { TablePage } from "../../api/types";
import { Menu, type MenuItem } from "../../ui/menu";
import { RowOpener } from "../list/listing";
import { type Cell, cellsOf, type TableColumn, textOf } from "./cells";

export interface Order {
  sort: string;
  descending: boolean;
}

interface RowGridProps {
  page: TablePage;
  order: Order;
  onOrder: (order: Order) => void;
  onOpen: (row: Cell[]) => void;
  commandsOf: (row: Cell[]) => MenuItem[];
}

function Heading({
  column,
  page,
  order,
  onOrder,
}: RowGridProps & { column: TableColumn }): ReactNode {
  const { name, type } = column;
  const isSorted = order.sort === name;
  const direction = order.descending ? "descending" : "ascending";
  const Arrow = order.descending ? ArrowDown : ArrowUp;
  return (
    <th aria-sort={isSorted ? direction : undefined}>
      <button
        type="button"
        className="tables-heading"
        title={`Sort by ${name}`}
        onClick={() => onOrder({ sort: name, descending: isSorted && !order.descending })}
      >
        {page.primaryKey.includes(name) && <KeyRound />}
        <strong>{name}</strong>
        {type}
        {isSorted && <Arrow />}
      </button>
    </th>
  );
}

function CellText({ cell }: { cell: Cell }): ReactNode {
  const text = textOf(cell);
  return (
    <span className="tables-cell" data-null={text === null}>
      {text ?? "NULL"}
    </span>
  );
}

/** A row goes by its primary key, or else by its place on the page. */
function nameOf(row: Cell[], index: number): string {
  const key = row.filter(({ isKey }) => isKey).map(textOf);
  return `row ${key.join(", ") || index + 1}`;
}

export function RowGrid(props: RowGridProps): ReactNode {
  const { page, onOpen, commandsOf } = props;
  const rows = page.items.map((_, index) => cellsOf(page, index));
  return (
    <div className="table listing-table tables-grid">
      <table aria-label="rows">
        <thead>
          <tr>
            {page.columns.map((column) => (
              <Heading key={column.name} {...props} column={column} />
            ))}
            <th data-narrow>
              <span className="visually-hidden">Commands</span>
            </th>
          </tr>
        </thead>
        <tbody>
          {rows.map((row, index) => (
            <tr key={nameOf(row, index) + index}>
              {row.map((cell, place) => (
                <td key={cell.column.name}>
                  {place === 0 && textOf(cell) ? (
                    <RowOpener onOpen={() => onOpen(row)}>
                      <CellText cell={cell} />
                    </RowOpener>
                  ) : (
                    <CellText cell={cell} />
                  )}
                </td>
              ))}
              <td className="listing-commands">
                <Menu label={`More for ${nameOf(row, index)}`} items={commandsOf(row)} />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
