import "./value-view.css";

import { type ReactNode, useMemo } from "react";

import { type Json, toJsonText } from "../api/json";
import { CopyButton } from "../ui/copy-button";
import { LongText } from "./value-text";
import { ValueTree } from "./value-tree";

const INITIAL_TEXT_CHARS = 10_000;

function textOf(value: Json): string {
  return typeof value === "string" ? value : toJsonText(value, 2);
}

interface ValueViewProps {
  /** Only screen readers get this label, so put a visible heading above the view. */
  label: string;
  value: Json | undefined;
}

/** Shows text as it is, and any other value as a collapsible tree. */
export function ValueView({ label, value }: ValueViewProps): ReactNode {
  const text = useMemo(() => textOf(value ?? null), [value]);
  return (
    <div className="value-view" role="group" aria-label={label}>
      {value === undefined ? (
        <p className="value-prose muted">No value</p>
      ) : (
        <>
          {typeof value === "string" && value !== "" ? (
            <p className="value-prose" tabIndex={0}>
              <LongText text={value} initialChars={INITIAL_TEXT_CHARS} />
            </p>
          ) : (
            <ValueTree label="Value" value={value} />
          )}
          <CopyButton label="Copy" text={text} />
        </>
      )}
    </div>
  );
}
