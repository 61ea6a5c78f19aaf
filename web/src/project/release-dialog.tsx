import "./release/release.css";

import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";

import { callTool } from "../api/client";
import { useHasRole } from "../api/me";
import { queries, useTool } from "../api/queries";
import type { Target } from "../api/types";
import { titleOf } from "../model/naming";
import { Dialog } from "../ui/dialog";
import { Switch } from "../ui/field";
import { Loaded, Loading, Notice } from "../ui/states";
import { type Item, useItem } from "./item";
import { CommitForm } from "./release/commit-form";
import { type Deployment, DeploymentResult } from "./release/deployment";
import { Production, switchOn } from "./release/production";
import { ConfirmDeployment, isRollback, type Version, Versions } from "./release/versions";

function summaryOf({
  uncommitted,
  headVersionNumber: head,
  prodVersionNumber: live,
}: Item): string {
  if (!head) return "Commit the draft as a version, and promote that to put it into production.";
  const draft = uncommitted ? `The draft has changed since v${head}.` : `The draft is v${head}.`;
  return `${draft} ${live ? `Production has v${live}.` : "Nothing is in production yet."}`;
}

interface ReleaseProps {
  target: Target;
  item: Item;
  versions: Version[];
}

function Release({ target, item, versions }: ReleaseProps): ReactNode {
  const mayChange = useHasRole("creator");
  const [asked, setAsked] = useState<Version | null>(null);
  const [switchesOn, setSwitchesOn] = useState(true);
  const liveNumber = item.prodVersionNumber;
  const live = versions.find((version) => version.isProd);
  const startsOff = mayChange && liveNumber === null && item.active === false;

  const deploying = useMutation({
    async mutationFn(version: Version) {
      // Before the first promotion, production cannot notice this, so it needs no approval.
      if (startsOff && switchesOn) await switchOn(target);
      const tool = isRollback(version, liveNumber) ? "rollback_version" : "promote_version";
      const deployment = await callTool<Deployment>(tool, {
        ...target,
        versionId: version.versionId,
      });
      await queries.invalidateQueries();
      return deployment;
    },
  });

  return (
    <>
      <p className="muted">{summaryOf(item)}</p>
      {mayChange && item.uncommitted && (
        <CommitForm
          target={target}
          nextNumber={(versions[0]?.versionNumber ?? 0) + 1}
          onPromote={deploying.mutate}
        />
      )}
      {startsOff && (
        <Switch label="Switch it on once promoted" checked={switchesOn} onChange={setSwitchesOn} />
      )}
      {deploying.isPending && <Loading />}
      {deploying.error && <Notice tone="bad">{deploying.error.message}</Notice>}
      {deploying.data && <DeploymentResult started={deploying.data} />}
      {live && <Production target={target} item={item} live={live} />}
      {versions.length > 0 && (
        <Versions
          versions={versions}
          liveNumber={liveNumber}
          onDeploy={mayChange ? setAsked : undefined}
        />
      )}
      {asked && (
        <ConfirmDeployment
          version={asked}
          liveNumber={liveNumber}
          onConfirm={deploying.mutate}
          onClose={() => setAsked(null)}
        />
      )}
    </>
  );
}

interface ReleaseDialogProps {
  target: Target;
  onClose: () => void;
}

/** Commits, promotes and rolls back. */
export function ReleaseDialog({ target, onClose }: ReleaseDialogProps): ReactNode {
  const item = useItem(target);
  const history = useTool<{ versions: Version[] }>("list_versions", target);
  return (
    <Dialog
      title={item.data ? `Release “${titleOf(item.data)}”` : "Release"}
      isWide
      onClose={onClose}
    >
      <Loaded query={item}>
        {(loaded) => (
          <Loaded query={history}>
            {({ versions }) => <Release target={target} item={loaded} versions={versions} />}
          </Loaded>
        )}
      </Loaded>
    </Dialog>
  );
}
