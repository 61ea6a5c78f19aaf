import { CircleCheck } from "lucide-react";
import type { ReactNode } from "react";

import { Badge } from "../../ui/badge";
import { Button } from "../../ui/button";
import { ConfirmDialog } from "../../ui/confirm-dialog";
import { Time } from "../../ui/time";

export interface Version {
  versionId: string;
  versionNumber: number;
  title: string;
  description: string;
  author: string;
  createdAt: string;
  isHead: boolean;
  isProd: boolean;
}

export function isRollback(version: Version, liveNumber: number | null): boolean {
  return version.versionNumber < (liveNumber ?? 0);
}

function commandFor(version: Version, liveNumber: number | null): string {
  const verb = isRollback(version, liveNumber) ? "Roll back to" : "Promote";
  return `${verb} v${version.versionNumber}`;
}

interface ConfirmDeploymentProps {
  version: Version;
  liveNumber: number | null;
  onConfirm: (version: Version) => void;
  onClose: () => void;
}

export function ConfirmDeployment(props: ConfirmDeploymentProps): ReactNode {
  const { version, liveNumber, onConfirm, onClose } = props;
  const goesBack = isRollback(version, liveNumber);
  return (
    <ConfirmDialog
      title={`${commandFor(version, liveNumber)}?`}
      action={goesBack ? "Roll back" : "Promote"}
      look="primary"
      onConfirm={async () => onConfirm(version)}
      onClose={onClose}
    >
      {goesBack
        ? `It replaces v${liveNumber} in production. The draft stays, and no migration is undone.`
        : "If it passes the gates, production runs it, after any pending migrations of its databases."}
    </ConfirmDialog>
  );
}

interface VersionsProps {
  versions: Version[];
  liveNumber: number | null;
  /** Absent for someone who may only look. */
  onDeploy?: (version: Version) => void;
}

export function Versions({ versions, liveNumber, onDeploy }: VersionsProps): ReactNode {
  return (
    <ul className="versions" aria-label="Versions">
      {versions.map((version) => (
        <li key={version.versionId}>
          <code>v{version.versionNumber}</code>
          <div className="grow">
            <strong>{version.title}</strong>
            {version.description && <p>{version.description}</p>}
            <p className="muted">
              {version.author} · <Time at={version.createdAt} />
            </p>
          </div>
          {version.isProd && (
            <Badge tone="good" icon={CircleCheck}>
              In production
            </Badge>
          )}
          {!version.isProd && onDeploy && (
            <Button onClick={() => onDeploy(version)}>{commandFor(version, liveNumber)}</Button>
          )}
        </li>
      ))}
    </ul>
  );
}
