import "./diff.css";

import type { ReactNode } from "react";

import type { Change } from "../api/types";
import type { Block } from "../model/canvas";
import { Badge } from "../ui/badge";
import { type ChangeGroup, fieldsOf, groupChanges, type Hunk } from "./change-groups";

const LINE_TAGS = { added: "ins", removed: "del", kept: "span" } as const;

/** Removed and added lines, under the name of their place. */
export function HunkView({ place, lines }: Hunk): ReactNode {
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

function Groups({ groups }: { groups: ChangeGroup[] }): ReactNode {
  return (
    <ul className="diff-list" aria-label="Changes">
      {groups.map(({ title, mark, type, hunks }, index) => (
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
          {hunks.map((hunk, at) => (
            <HunkView key={at} {...hunk} />
          ))}
        </li>
      ))}
    </ul>
  );
}

export function ChangeList({ changes }: { changes: Change[] }): ReactNode {
  if (changes.length === 0) return <p className="muted">Nothing differs, positions aside.</p>;
  return <Groups groups={groupChanges(changes)} />;
}

/** A block's own changes, and then all of it, since a changed line is judged by those around it. */
export function BlockChanges({ block, changes }: { block: Block; changes: Change[] }): ReactNode {
  const { key, type, data } = block;
  const groups = groupChanges(changes.filter((change) => "key" in change && change.key === key));
  const isShownWhole = groups.some((group) => group.type !== undefined);
  const whole = { title: `All of ${key}`, type, hunks: fieldsOf("kept", data) };
  return <Groups groups={isShownWhole ? groups : [...groups, whole]} />;
}
