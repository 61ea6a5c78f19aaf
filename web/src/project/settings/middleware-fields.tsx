import type { ReactNode } from "react";
import { Link } from "wouter";

import { itemsOf, type Json, type JsonObject, membersOf } from "../../api/json";
import { useTool } from "../../api/queries";
import type { ItemKind } from "../../api/types";
import { titlesById } from "../form/choices";
import { Group, FieldError } from "../form/fields";
import { useField } from "../form/form";
import { SequenceField } from "../form/sequence-field";

/** The tools that get an item give each link with its name. Those that save it take only the id. */
export function withLinksAsIds(kind: ItemKind, item: JsonObject): JsonObject {
  const idsOf = (links: Json | undefined): Json[] =>
    itemsOf(links).map((link) => membersOf(link).id ?? null);
  if (kind === "middleware") return { ...item, blocks: idsOf(item.blocks) };
  if (kind !== "route") return item;
  const { before, after } = membersOf(item.middlewares);
  return { ...item, middlewares: { before: idsOf(before), after: idsOf(after) } };
}

/** What a middleware consists of. */
export function MiddlewareBlocks(): ReactNode {
  const all = useTool("list_custom_blocks").data;
  const blocks = all?.filter(({ usage }) => usage === "middleware");
  return (
    <Group title="Blocks" about="They run in this order, each on the output of the one before.">
      <SequenceField name="blocks" adding="Add a block" titles={titlesById(blocks)} />
      {blocks?.length === 0 && (
        <p className="field-about muted">
          First <Link href="/custom-blocks?new=1">create a custom block</Link> for use in a
          middleware.
        </p>
      )}
    </Group>
  );
}

/** The middlewares around a route. */
export function RouteMiddlewares(): ReactNode {
  const middlewares = useTool("list_middlewares").data;
  const taken = Object.values(membersOf(useField("middlewares").value)).flatMap(itemsOf);
  const choices = {
    adding: "Add a middleware",
    titles: titlesById(middlewares),
    taken: taken.map(String),
  };
  return (
    <>
      <Group title="Before the route" about="One that replies takes the route's place.">
        <SequenceField name="middlewares.before" {...choices} />
      </Group>
      <Group title="After the route" about="These get the reply, and may change it.">
        <SequenceField name="middlewares.after" {...choices} />
      </Group>
      <FieldError name="middlewares" />
      {middlewares?.length === 0 && (
        <p className="field-about muted">
          There is none yet. <Link href="/middlewares?new=1">Create a middleware</Link>
        </p>
      )}
    </>
  );
}
