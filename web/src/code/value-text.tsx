import "./code-editor.css";

import { type ReactNode, useState } from "react";

import { isObject, type Json, toJsonText } from "../api/json";
import { counted } from "../ui/counted";
import { sizeOf } from "./value-rows";

const SUMMARY_CHARS_MAX = 80;
/** Each "Show more" multiplies what is shown of a text by this. */
const GROWTH = 10;

/** A value in a few words, on one line. */
export function summaryOf(value: Json): string {
  if (Array.isArray(value)) return value.length ? `[${counted(value.length, "item")}]` : "[]";
  if (isObject(value)) return sizeOf(value) ? `{${counted(sizeOf(value), "field")}}` : "{}";
  const isLong = typeof value === "string" && value.length > SUMMARY_CHARS_MAX;
  return toJsonText(isLong ? `${value.slice(0, SUMMARY_CHARS_MAX)}…` : value);
}

interface LongTextProps {
  text: string;
  initialChars: number;
}

export function LongText({ text, initialChars }: LongTextProps): ReactNode {
  const [shown, setShown] = useState(initialChars);
  if (text.length <= shown) return text;
  return (
    <>
      {text.slice(0, shown)}…{" "}
      <button
        type="button"
        className="value-more"
        onClick={(event) => {
          event.stopPropagation();
          setShown(shown * GROWTH);
        }}
      >
        Show more of {counted(text.length, "character")}
      </button>
    </>
  );
}

export function ValueText({
  value,
  initialChars,
}: {
  value: Json;
  initialChars: number;
}): ReactNode {
  if (typeof value === "string") {
    return (
      <span className="code-string">
        &quot;
        <LongText text={value} initialChars={initialChars} />
        &quot;
      </span>
    );
  }
  const isStructured = typeof value === "object" && value !== null;
  return <span className={isStructured ? "muted" : "code-number"}>{summaryOf(value)}</span>;
}
