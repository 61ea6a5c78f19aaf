import type { ReactNode } from "react";

/** The options of a select, from each value's title. */
export function Options({ titles }: { titles: Record<string, string> }): ReactNode {
  return Object.entries(titles).map(([value, title]) => (
    <option key={value} value={value}>
      {title}
    </option>
  ));
}
