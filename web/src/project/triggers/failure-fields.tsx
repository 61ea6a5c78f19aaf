import type { ReactNode } from "react";

import { itemsOf } from "../../api/json";
import { useAll } from "../../api/pages";
import { useField } from "../form/form";
import { SequenceField } from "../form/sequence-field";

export const FAILURE_FIELDS = ["watch"];

export function FailureFields(): ReactNode {
  const watched = itemsOf(useField("watch").value).map(String);
  const lists = {
    route: useAll("list_routes").data,
    workflow: useAll("list_workflows").data,
    flow: useAll("list_flows").data,
  };
  const items = Object.entries(lists).flatMap(([kind, list = []]) =>
    list.map(({ id, name }) => [id, `${name} (${kind})`]),
  );
  const isLoaded = Object.values(lists).every(Boolean);
  const deleted = isLoaded ? watched.map((id) => [id, "A deleted item"]) : [];
  return (
    <>
      <p className="muted">
        When a run fails for good or is in doubt, or a route times out or has an error that nothing
        handles. The input has <code>reason</code>, <code>target</code>, <code>runId</code>,{" "}
        <code>env</code>, <code>error</code> and <code>count</code>.
      </p>
      <p>
        {watched.length > 0
          ? "It watches only these:"
          : "It watches every route, workflow and flow."}
      </p>
      <SequenceField
        name="watch"
        adding={watched.length > 0 ? "Watch another" : "Watch only some"}
        titles={Object.fromEntries([...deleted, ...items])}
        isOrdered={false}
      />
    </>
  );
}
