import "./facts.css";

import type { ReactNode } from "react";

import type { Json } from "../api/json";
import { ValueView } from "./value-view";

/** A description list that leaves out empty values. */
export function Facts({ facts }: { facts: Record<string, ReactNode> }): ReactNode {
  return (
    <dl className="facts">
      {Object.entries(facts).map(
        ([name, fact]) =>
          fact && (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{fact}</dd>
            </div>
          ),
      )}
    </dl>
  );
}

export function KnownValue({ label, value }: { label: string; value?: Json }): ReactNode {
  if (value === undefined) return null;
  return (
    <div className="field">
      <h3>{label}</h3>
      <ValueView label={label} value={value} />
    </div>
  );
}
