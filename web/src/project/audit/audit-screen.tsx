import "./audit-screen.css";

import { ClipboardList, X } from "lucide-react";
import { type ReactNode, useId } from "react";

import { EVERY_PROJECT } from "../../api/client";
import { useTool } from "../../api/queries";
import type { AuditEntry } from "../../api/types";
import { Button } from "../../ui/button";
import { Select } from "../../ui/options";
import { Page } from "../../ui/page";
import { Time } from "../../ui/time";
import { useDialog } from "../../ui/use-dialog";
import { type Column, Listing, RowOpener } from "../list/listing";
import { useQueryValue } from "../list/use-query-value";
import { AuditTarget, EntryDialog, summaryOf } from "./audit-entry";

const SCOPES = { "": "Every project", project: "This project" };

/** It takes a whole name, and offers those of the newest entries. */
function NameFilter({ name, label }: { name: "actor" | "action"; label: string }): ReactNode {
  const [value, set] = useQueryValue(name);
  const listId = useId();
  const newest = useTool("list_audit", EVERY_PROJECT).data?.items ?? [];
  const names = [...new Set(newest.map((entry) => entry[name]))].sort();
  return (
    <>
      <input
        className="input audit-filter"
        type="search"
        aria-label={label}
        placeholder={label}
        list={listId}
        value={value}
        onChange={(event) => set(event.target.value)}
      />
      <datalist id={listId}>
        {names.map((each) => (
          <option key={each} value={each} />
        ))}
      </datalist>
    </>
  );
}

export function AuditScreen(): ReactNode {
  const [dialog, open] = useDialog();
  const [actor] = useQueryValue("actor");
  const [action] = useQueryValue("action");
  const [targetId, setTargetId] = useQueryValue("targetId");
  const [scope, setScope] = useQueryValue("in");
  const show = (entry: AuditEntry): void =>
    open((close) => (
      <EntryDialog entry={entry} onNarrow={() => setTargetId(entry.target.id)} onClose={close} />
    ));

  const columns: Column<AuditEntry>[] = [
    { title: "Time", isNarrow: true, cell: ({ at }) => <Time at={at} /> },
    { title: "Who", isNarrow: true, cell: (entry) => entry.actor },
    {
      title: "Action",
      cell: (entry) => (
        <>
          <RowOpener onOpen={() => show(entry)}>
            <code className="audit-action">{entry.action}</code>
          </RowOpener>
          <p className="listing-about">{summaryOf(entry)}</p>
        </>
      ),
    },
    { title: "On", cell: AuditTarget },
  ];

  return (
    <Page title="Audit log" about="Who changed, ran or decided what, newest first.">
      <Listing
        tool="list_audit"
        args={{
          ...(!scope && EVERY_PROJECT),
          actor: actor.trim(),
          action: action.trim(),
          targetId,
        }}
        noun="entries"
        columns={columns}
        nameOf={(entry) => entry.action}
        hasSearch={false}
        filters={
          <>
            <NameFilter name="actor" label="Token's name" />
            <NameFilter name="action" label="Action" />
            <Select label="Projects" titles={SCOPES} value={scope} onChoose={setScope} />
            {targetId && (
              <Button icon={X} onClick={() => setTargetId("")}>
                Show everything else too
              </Button>
            )}
          </>
        }
        empty={{
          icon: ClipboardList,
          title: "No entries here",
          text: "Edits, runs started by hand and decisions appear here. A filter takes a whole name.",
        }}
      />
      {dialog}
    </Page>
  );
}
