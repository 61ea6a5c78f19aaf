import type { ReactNode } from "react";

import { useAll } from "../../api/pages";
import type { Trigger } from "../../api/types";
import { Notice } from "../../ui/states";
import type { ListedItem } from "../item";

const WITH_VERSIONS = { versions: true };

function obstaclesOf({ active, devActive }: Trigger, target: ListedItem): string[] {
  const inProduction = target.prodVersionNumber ? "is switched off there" : "is not promoted";
  const isLive = target.prodVersionNumber && target.active;
  return [
    active && !isLive && `It starts nothing in production: ${target.name} ${inProduction}.`,
    devActive &&
      !target.devActive &&
      `It starts nothing in development: ${target.name} is switched off there.`,
  ].filter((text) => typeof text === "string");
}

/** Why a trigger that is switched on cannot start its workflow or flow. */
export function TargetWarning({ trigger }: { trigger: Trigger }): ReactNode {
  const { type, active, devActive, flow, workflow } = trigger;
  const items = useAll(flow ? "list_flows" : "list_workflows", WITH_VERSIONS).data;
  if (type === "internal" || (!active && !devActive)) return null;
  const named = flow ?? workflow;
  if (!named) {
    return (
      <Notice tone="warn">
        It starts nothing: its workflow or flow was deleted, or never chosen.
      </Notice>
    );
  }
  const target = items?.find(({ id }) => id === named.id);
  return (
    target &&
    obstaclesOf(trigger, target).map((text) => (
      <Notice key={text} tone="warn">
        {text}
      </Notice>
    ))
  );
}
