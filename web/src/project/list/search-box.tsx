import { Search } from "lucide-react";
import type { ReactNode } from "react";

interface SearchBoxProps {
  /** In the plural. */
  noun: string;
  value: string;
  onChange: (text: string) => void;
}

export function SearchBox({ noun, value, onChange }: SearchBoxProps): ReactNode {
  return (
    <span className="listing-search">
      <Search />
      <input
        className="input"
        type="search"
        aria-label={`Search ${noun}`}
        placeholder={`Search ${noun}`}
        value={value}
        onChange={(event) => onChange(event.target.value)}
      />
    </span>
  );
}
