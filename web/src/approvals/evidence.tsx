import "./evidence.css";

import type { ReactNode } from "react";

import type { SuiteChange } from "../api/types";
import { ChangeList } from "../diff/change-list";
import { DiffView } from "../diff/diff-view";
import { ADDED, CHANGED, REMOVED } from "../diff/looks";
import { titleOf } from "../model/naming";
import { Badge } from "../ui/badge";
import type { Promotion } from "./approval";
import { DeploymentGates, untestedParts } from "./deployment-gates";
import { PendingMigrations } from "./pending-migrations";

const SUITE_LOOKS = { added: ADDED, changed: CHANGED, deleted: REMOVED };

function Part({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <div className="evidence-part" role="group" aria-label={title}>
      <h3>{title}</h3>
      {children}
    </div>
  );
}

function Suite({ name, targetName, change, by, diff }: SuiteChange): ReactNode {
  const { tone, icon } = SUITE_LOOKS[change];
  return (
    <li>
      <p>
        <Badge tone={tone} icon={icon}>
          {change}
        </Badge>
        <strong>{name}</strong>
        <span className="muted">
          of {titleOf({ name: targetName })}, by {by}
        </span>
      </p>
      {diff.length > 0 && <ChangeList changes={diff} />}
    </li>
  );
}

/** All that a person needs in order to judge a promotion or a rollback. */
export function Evidence({ promotion }: { promotion: Promotion }): ReactNode {
  const { target, release, diff, gates, migrations, suites } = promotion;
  return (
    <div className="stack">
      <Part title="Gates">
        <DeploymentGates gates={gates} />
      </Part>
      <Part title="Changes">
        <DiffView
          item={target?.id ? { kind: target.kind, id: target.id } : undefined}
          from={release.from}
          to={release.to}
          changes={diff}
          untested={untestedParts(gates)}
        />
      </Part>
      {migrations.length > 0 && (
        <Part title="Migrations that run first">
          <PendingMigrations migrations={migrations} />
        </Part>
      )}
      {suites.length > 0 && (
        <Part title="Test suites since the last promotion">
          <ul className="evidence-suites">
            {suites.map((suite) => (
              <Suite key={suite.testSuiteId} {...suite} />
            ))}
          </ul>
        </Part>
      )}
    </div>
  );
}
