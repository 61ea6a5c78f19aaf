import { type ReactNode, useEffect, useRef } from "react";

import type { Integration } from "../../api/types";
import { isScript } from "../../code/scope";
import { useForm } from "../form-context";
import type { SlotProps } from "./slot";
import { TextControl } from "./text-control";

/** Suggests the tables of the block's database, and offers to make one. */
export function TablePicker({ slot }: SlotProps): ReactNode {
  const { schema, isReadOnly, onNewTable } = useForm();
  const { database, tables, error } = schema;
  // Someone else may edit the block while the table's form is open.
  const latest = useRef(slot);
  useEffect(() => {
    latest.current = slot;
  });

  function create(within: Integration): void {
    const typed = typeof slot.value === "string" && !isScript(slot.value) ? slot.value : "";
    onNewTable({
      database: within,
      name: tables?.includes(typed) ? "" : typed,
      onCreated: (table) => latest.current.onChange(table),
    });
  }

  const none = tables?.length === 0 ? "This database has no tables yet." : undefined;
  const help = error ? `The tables cannot be listed. ${error}` : none;
  const suggestions = tables?.map((label) => ({ label })) ?? [];
  const creating = database && !database.syncDev && !isReadOnly && (
    <button type="button" className="form-link" onClick={() => create(database)}>
      New table
    </button>
  );
  return <TextControl slot={{ ...slot, help, suggestions }} aside={creating} />;
}
