import { GitCompareArrows } from "lucide-react";
import type { ReactNode } from "react";

import { type Json, toJsonText } from "../api/json";
import type { Clash } from "../model/canvas";
import { Button } from "../ui/button";

export type ResolveClash = (clash: Clash, keep: "mine" | "theirs") => void;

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

interface ClashCardProps {
  clash: Clash;
  /** Of the field. */
  label: string;
  mine: Json | undefined;
  onResolve: ResolveClash;
}

export function ClashCard({ clash, label, mine, onResolve }: ClashCardProps): ReactNode {
  return (
    <div className="inspector-clash" role="group" aria-label="Clash">
      <p role="alert">
        <GitCompareArrows />
        <span>
          <strong>{clash.by}</strong> changed {label} at the same time.
        </span>
      </p>
      <Version title="Yours" value={mine} />
      <Version title="Theirs" value={clash.theirs} />
      <div className="row">
        <Button onClick={() => onResolve(clash, "mine")}>Keep mine</Button>
        <Button onClick={() => onResolve(clash, "theirs")}>Take theirs</Button>
      </div>
    </div>
  );
}
