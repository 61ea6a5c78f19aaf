import "./general-fields.css";

import type { ReactNode } from "react";

import { useCluster } from "../../api/nodes";
import type { ItemKind, Kind } from "../../api/types";
import { ChoiceField, NumberField, SwitchField, TextField } from "../form/fields";
import { OPTIONAL_TEXT } from "../form/text-codecs";
import { USAGES } from "../item";
import { MiddlewareBlocks } from "./middleware-fields";

const METHODS = { GET: "GET", POST: "POST", PUT: "PUT", PATCH: "PATCH", DELETE: "DELETE" };

/** What an item needs in order to be made. */
export function NamingFields({ kind, isNew }: { kind: ItemKind; isNew: boolean }): ReactNode {
  return (
    <>
      {kind === "custom_block" ? (
        <>
          <TextField name="label" label="Label" help="What the palette calls it." />
          <TextField
            name="name"
            label="Name"
            isCode
            disabled={!isNew}
            help={isNew && "Lower-case letters, digits and _. It cannot be changed later."}
          />
          <ChoiceField
            name="usage"
            label="Used"
            choices={USAGES}
            disabled={!isNew}
            help={isNew && "This cannot be changed either."}
          />
        </>
      ) : (
        <TextField name="name" label="Name" />
      )}
      {kind === "route" && (
        <div className="route-address">
          <ChoiceField name="method" label="Method" choices={METHODS} />
          <TextField name="path" label="Path" isCode help="Such as /users/:id or /files/*rest." />
        </div>
      )}
      <TextField name="description" label="Description" rows={2} />
      {kind === "middleware" && <MiddlewareBlocks />}
    </>
  );
}

export function NodeLabelField(): ReactNode {
  const labels = useCluster().data?.nodes.flatMap((node) => node.labels);
  return (
    <TextField
      name="nodeLabel"
      label="Node label"
      codec={OPTIONAL_TEXT}
      placeholder="Any node"
      suggestions={[...new Set(labels)]}
      help="In a cluster, only the servers with this label take its runs."
    />
  );
}

export function LimitFields({ kind }: { kind: Exclude<Kind, "custom_block"> }): ReactNode {
  return (
    <>
      <div className="form-columns">
        {kind === "flow" ? (
          <NumberField name="parallelism" label="Blocks at once" fallback={4} help="In one run." />
        ) : (
          <NumberField
            name="timeoutSeconds"
            label="Timeout in seconds"
            fallback={kind === "route" ? 30 : 300}
            help="For the whole run."
          />
        )}
        {kind === "route" ? (
          <span />
        ) : (
          <>
            <NumberField
              name="concurrency"
              label="Runs at once"
              placeholder="No limit"
              help="Waiting ones included."
            />
            <NumberField
              name="startsPerMinute"
              label="Starts per minute"
              placeholder="No limit"
              help="Evenly spaced."
            />
          </>
        )}
      </div>
      {kind !== "route" && (
        <p className="field-about muted">
          Where runs are started with a concurrency key, the limits on runs and starts hold for each
          key apart.
        </p>
      )}
      {kind === "flow" && (
        <SwitchField
          name="clip"
          label="Cut long texts"
          help="Shortens a long output before the next block gets it."
        />
      )}
    </>
  );
}
