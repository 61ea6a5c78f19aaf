import "./history-panel.css";

import { useMutation } from "@tanstack/react-query";
import { X } from "lucide-react";
import { type ReactNode, useState } from "react";

import { callTool } from "../api/client";
import { useTool } from "../api/queries";
import type { Revision } from "../api/types";
import { Badge } from "../ui/badge";
import { Button, IconButton } from "../ui/button";
import { Pager } from "../ui/pager";
import { Loaded, Notice } from "../ui/states";
import { Time } from "../ui/time";
import { closeOrDeselect } from "./actions/selecting";
import { useEditor } from "./editor";

const CHANGES_SHOWN_MAX = 4;

function Changes({ changes }: { changes: string[] }): ReactNode {
  const moreCount = changes.length - CHANGES_SHOWN_MAX;
  return (
    <ul>
      {changes.slice(0, CHANGES_SHOWN_MAX).map((change, index) => (
        <li key={index}>{change}</li>
      ))}
      {moreCount > 0 && <li>and {moreCount} more</li>}
    </ul>
  );
}

/** The canvas's revisions. Restoring one makes a new revision, so nothing is lost by trying. */
export function HistoryPanel(): ReactNode {
  const editor = useEditor();
  const { target, saver, mayEdit } = editor;
  const [page, setPage] = useState(1);
  const revisions = useTool("list_revisions", {
    target,
    page,
  });
  const restoring = useMutation({
    mutationFn: (revision: number) =>
      saver.changeOnServer(() => callTool("restore_revision", { target, revision })),
    onSuccess: () => setPage(1),
  });

  function actionFor({ revision }: Revision, index: number): ReactNode {
    if (page === 1 && index === 0) return <Badge>Current</Badge>;
    if (!mayEdit) return null;
    return (
      <Button
        look="quiet"
        aria-label={`Restore revision ${revision}`}
        onClick={() => restoring.mutate(revision)}
      >
        Restore
      </Button>
    );
  }

  return (
    <aside className="history" aria-label="History">
      <header className="row">
        <h2 className="grow">History</h2>
        <IconButton
          autoFocus
          label="Close the history"
          icon={X}
          onClick={() => closeOrDeselect(editor)}
        />
      </header>
      {restoring.error && <Notice tone="bad">{restoring.error.message}</Notice>}
      <Loaded query={revisions}>
        {({ items, hasNext }) => (
          <>
            <ol aria-label="Revisions" tabIndex={0}>
              {items.map((item, index) => (
                <li key={item.revision}>
                  <div className="row">
                    <p className="grow truncate">
                      <strong>{item.by}</strong>{" "}
                      <span className="muted">
                        #{item.revision} · <Time at={item.at} />
                      </span>
                    </p>
                    {actionFor(item, index)}
                  </div>
                  <Changes changes={item.changes} />
                </li>
              ))}
            </ol>
            <Pager page={page} hasNext={hasNext} onPage={setPage} />
          </>
        )}
      </Loaded>
    </aside>
  );
}
