import type { ReactNode } from "react";

/** The options of a select, from each value's title. */
export function Options({ titles }: { titles: Record<string, string> }): ReactNode {
  return Object.entries(titles).map(([value, title]) => (
    <option key={value} value={value}>
      {title}
    </option>
  ));
}

interface SelectProps {
  /** For screen readers only. */
  label: string;
  titles: Record<string, string>;
  value: string;
  className?: string;
  disabled?: boolean;
  onChoose: (value: string) => void;
}

/** A choice that stands outside a `Field`, as a filter does. */
export function Select({ label, titles, className, onChoose, ...rest }: SelectProps): ReactNode {
  return (
    <select
      {...rest}
      className={className ? `input ${className}` : "input"}
      aria-label={label}
      onChange={(event) => onChoose(event.target.value)}
    >
      <Options titles={titles} />
    </select>
  );
}
