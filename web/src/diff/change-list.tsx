import "./diff.css";

import type { ReactNode } from "react";

import { Badge } from "../ui/badge";
import type { Change } from "./change";
import { groupChanges, type Passage } from "./change-groups";

const LINE_TAGS = { added: "ins", removed: "del", kept: "span" } as const;

/** Removed and added lines, under the name of their place. */
export function PassageView({ place, lines }: Passage): ReactNode {
  return (
    <div className="diff-passage">
      {place && <p className="muted">{place}</p>}
      <pre>
        {lines.map(({ sign, text }, index) => {
          const Tag = LINE_TAGS[sign];
          return <Tag key={index}>{text}</Tag>;
        })}
      </pre>
    </div>
  );
}

export function ChangeList({ changes }: { changes: Change[] }): ReactNode {
  if (changes.length === 0) return <p className="muted">Nothing differs, positions aside.</p>;
  return (
    <ul className="diff-list" aria-label="Changes">
      {groupChanges(changes).map(({ title, mark, type, passages }, index) => (
        <li key={index}>
          <p className="diff-title row">
            {mark ? <code>{title}</code> : title}
            {mark && (
              <Badge tone={mark.tone} icon={mark.icon}>
                {mark.label}
              </Badge>
            )}
            {type && <code className="diff-type muted">{type}</code>}
          </p>
          {passages.map((passage, at) => (
            <PassageView key={at} {...passage} />
          ))}
        </li>
      ))}
    </ul>
  );
}
