// The types that the server declares. One that is defined here replaces its generated namesake.

import type * as Declared from "./generated";

export type * from "./generated";

export type With<Base, Members> = Omit<Base, keyof Members> & Members;

/** The kinds of item that have a canvas. */
export type Kind = Exclude<Declared.ItemKind, "middleware">;

export interface Target {
  kind: Kind;
  id: string;
}

export interface ItemRef {
  kind: Declared.ItemKind;
  id: string;
}

/** As the tools give it for the arguments that `results.ts` adds, unless `compact` is set. */
export type CanvasView = {
  blocks: (Declared.BlockView & Required<Pick<Declared.BlockView, "data" | "position">>)[];
  edges: Declared.EdgeView[];
};

/** What a check found on a block, or why the server does not save it. */
export type Issue = Declared.Problem & Pick<Declared.Issue, "severity"> & { block: string };

// The declarations of the types below allow more than the server gives.

export type SchemaNode = {
  key?: string;
  dataType: string;
  required?: boolean;
  default?: Declared.Json;
  rules?: { type: string; value: Declared.Json }[];
  properties?: SchemaNode[];
  items?: SchemaNode;
};

export type Route = With<Declared.Route, { bodySchema?: SchemaNode; querySchema?: SchemaNode }>;

export type LogEntry = With<
  Declared.LogEntry,
  { resourceType: Declared.ItemKind | "ephemeral"; level: "info" | "warn" | "error" }
>;
