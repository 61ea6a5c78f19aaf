import "./value-view.css";

import { Copy } from "lucide-react";
import type { ReactNode } from "react";

import { type Json, toJsonText } from "../api/json";
import { IconButton } from "../ui/button";
import { toast } from "../ui/toast";
import { LongText } from "./value-text";
import { ValueTree } from "./value-tree";

const TEXT_CHARS_AT_FIRST = 10_000;

async function copy(value: Json): Promise<void> {
  try {
    await navigator.clipboard.writeText(typeof value === "string" ? value : toJsonText(value, 2));
    toast("Copied.");
  } catch {
    toast(new Error("The browser does not let this page copy. Select the text instead."));
  }
}

interface ValueViewProps {
  /** For screen readers. Put a heading above it for the rest. */
  label: string;
  value: Json | undefined;
}

/** Any value as a tree that folds, and a text as it reads. */
export function ValueView({ label, value }: ValueViewProps): ReactNode {
  return (
    <div className="value-view" role="group" aria-label={label}>
      {value === undefined ? (
        <p className="value-prose muted">No value</p>
      ) : (
        <>
          {typeof value === "string" && value !== "" ? (
            <p className="value-prose" tabIndex={0}>
              <LongText text={value} charsAtFirst={TEXT_CHARS_AT_FIRST} />
            </p>
          ) : (
            <ValueTree label="Value" value={value} />
          )}
          <IconButton label="Copy" icon={Copy} onClick={() => void copy(value)} />
        </>
      )}
    </div>
  );
}
