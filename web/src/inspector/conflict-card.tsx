import { GitCompareArrows } from "lucide-react";
import type { ReactNode } from "react";

import { type Json, toJsonText } from "../api/json";
import type { Conflict } from "../model/canvas";
import { Button } from "../ui/button";

export type ResolveConflict = (conflict: Conflict, keep: "mine" | "theirs") => void;

function Version({ title, value = null }: { title: string; value?: Json }): ReactNode {
  const text = typeof value === "string" ? value : toJsonText(value, 2);
  return (
    <div>
      <span className="muted">{title}</span>
      <pre tabIndex={0}>
        {value === null || value === "" ? <em className="muted">Empty</em> : text}
      </pre>
    </div>
  );
}

interface ConflictCardProps {
  conflict: Conflict;
  label: string;
  mine: Json | undefined;
  onResolve: ResolveConflict;
}

export function ConflictCard({ conflict, label, mine, onResolve }: ConflictCardProps): ReactNode {
  return (
    <div className="inspector-conflict" role="group" aria-label="Clash">
      <p role="alert">
        <GitCompareArrows />
        <span>
          <strong>{conflict.by}</strong> changed {label} at the same time. Yours is not saved until
          you choose.
        </span>
      </p>
      <Version title="Yours" value={mine} />
      <Version title="Theirs" value={conflict.theirs} />
      <div className="row">
        <Button onClick={() => onResolve(conflict, "mine")}>Keep mine</Button>
        <Button onClick={() => onResolve(conflict, "theirs")}>Take theirs</Button>
      </div>
    </div>
  );
}
