import type { ReactNode } from "react";

import type { PendingMigration } from "../api/types";
import { HunkView } from "../diff/change-list";
import { signedLines, splitLines } from "../diff/lines";

/** The SQL that a promotion runs in production. */
export function PendingMigrations({ migrations }: { migrations: PendingMigration[] }): ReactNode {
  return (
    <ul className="diff-list">
      {migrations.map(({ integration, name, sql }, index) => (
        <li key={index}>
          <p className="diff-title row">
            {name} on {integration}
          </p>
          <HunkView lines={signedLines("added", splitLines(sql.trim()))} />
        </li>
      ))}
    </ul>
  );
}
