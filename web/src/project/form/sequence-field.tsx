import { ArrowDown, ArrowUp, X } from "lucide-react";
import type { ReactNode } from "react";

import { itemsOf } from "../../api/json";
import { IconButton } from "../../ui/button";
import { Select } from "../../ui/options";
import { FieldError } from "./fields";
import { useField } from "./form";

interface SequenceFieldProps {
  name: string;
  /** The words on the control that adds one. */
  adding: string;
  /** The title of each id that may be in it. */
  titles: Record<string, string>;
  /** Ids that are in use elsewhere. */
  taken?: string[];
  /** False where the order means nothing. */
  isOrdered?: boolean;
}

/** A list of distinct ids, which the user adds, removes and reorders. */
export function SequenceField(props: SequenceFieldProps): ReactNode {
  const { name, adding, titles, taken = [], isOrdered = true } = props;
  const { value, set } = useField(name);
  const ids = itemsOf(value).map(String);
  const free = Object.entries(titles).filter(([id]) => !ids.includes(id) && !taken.includes(id));

  function row(id: string, index: number): ReactNode {
    const title = titles[id] ?? "…";
    const others = ids.toSpliced(index, 1);
    return (
      <li key={id} className="row">
        {isOrdered && <span className="muted">{index + 1}</span>}
        <span className="grow truncate">{title}</span>
        {isOrdered && (
          <>
            <IconButton
              label={`Move ${title} up`}
              icon={ArrowUp}
              disabled={index === 0}
              onClick={() => set(others.toSpliced(index - 1, 0, id))}
            />
            <IconButton
              label={`Move ${title} down`}
              icon={ArrowDown}
              disabled={index === others.length}
              onClick={() => set(others.toSpliced(index + 1, 0, id))}
            />
          </>
        )}
        <IconButton label={`Remove ${title}`} icon={X} onClick={() => set(others)} />
      </li>
    );
  }

  return (
    <div className="form-list">
      {ids.length > 0 && <ol className="form-sequence">{ids.map(row)}</ol>}
      <FieldError name={name} />
      <Select
        label={adding}
        titles={{ "": `${adding}…`, ...Object.fromEntries(free) }}
        value=""
        disabled={free.length === 0}
        onChoose={(id) => set([...ids, id])}
      />
    </div>
  );
}
