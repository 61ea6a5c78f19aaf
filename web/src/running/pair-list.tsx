import { X } from "lucide-react";
import type { ReactNode } from "react";

import { IconButton } from "../ui/button";
import type { Pair } from "./request";

interface PairListProps {
  /** What one pair is, such as "Header". */
  noun: string;
  pairs: Pair[];
  validateName?: (name: string) => string | undefined;
  onChange: (pairs: Pair[]) => void;
}

/** Names and values. The last row is always empty, and typing in it adds one. */
export function PairList({ noun, pairs, validateName, onChange }: PairListProps): ReactNode {
  const rows = [...pairs, { name: "", value: "" }];

  function change(index: number, pair: Pair): void {
    onChange(pairs.toSpliced(index, 1, pair));
  }

  return rows.map(({ name, value }, index) => {
    const label = `${noun} ${index + 1}`;
    const fault = name.trim() === "" ? undefined : validateName?.(name.trim());
    return (
      <div key={index} className="request-pair">
        <input
          className="input mono"
          aria-label={`${label} name`}
          aria-invalid={Boolean(fault)}
          placeholder={noun}
          spellCheck={false}
          value={name}
          onChange={({ target }) => change(index, { name: target.value, value })}
        />
        <input
          className="input mono"
          aria-label={`${label} value`}
          placeholder="Value"
          spellCheck={false}
          autoComplete="off"
          value={value}
          onChange={({ target }) => change(index, { name, value: target.value })}
        />
        {index < pairs.length && (
          <IconButton
            label={`Remove ${label.toLowerCase()}`}
            icon={X}
            onClick={() => onChange(pairs.toSpliced(index, 1))}
          />
        )}
        {fault && (
          <p className="field-error" role="alert">
            {fault}
          </p>
        )}
      </div>
    );
  });
}
