import type { UseQueryResult } from "@tanstack/react-query";

import type { ApiError } from "./client";
import type { Json, JsonObject } from "./json";
import { useTool } from "./queries";
import type { Kind } from "./types";

/** What a field's value may look like. */
export interface Shape {
  kind:
    | "any"
    | "text"
    | "code"
    | "sql"
    | "block_key"
    | "boolean"
    | "integer"
    | "number"
    | "choice"
    | "list"
    | "map"
    | "object"
    | "either"
    | "named";
  /**
   * Says where text that starts with `js:` is a script. In a flow, such text also takes `{{ }}`.
   */
  scripts?: "at_top" | "at_any_depth";
  /** Bounds an integer, or the length of a text or a list. */
  min?: number;
  max?: number;
  takesNull?: true;
  choices?: string[];
  /** A list's item; a map's key and value; the options of `either`. */
  parts?: Shape[];
  fields?: FieldDeclaration[];
  /** The key of a `named` shape in `Declarations.shapes`. */
  name?: string;
}

export interface FieldDeclaration {
  name: string;
  shape: Shape;
  help: string;
  required: boolean;
  default?: Json;
  /** Set on a custom block's parameter whose value names an integration or an app config key. */
  picks?: "integration" | "app_config";
}

interface HandleDeclaration {
  name: string;
  meaning: string;
  /** This applies outside flows. In a flow, every handle takes several edges. */
  takesSeveralEdges: boolean;
  /** The blocks wired to this handle run inside the block, as a loop's body does. */
  wrapsChain: boolean;
}

export interface BlockDeclaration {
  type: string;
  name: string;
  summary: string;
  details: string;
  output: string;
  /** The kinds of canvas on which it may sit. */
  kinds: Kind[];
  handles: HandleDeclaration[];
  fields: FieldDeclaration[];
  example: JsonObject;
  /** The field that holds its main script. */
  codeField?: string;
  /** The field that names the run variable which it sets. */
  variableField?: string;
  /** The group of integrations from which its `connection` field chooses. */
  connectionGroup?: string;
  /** A name that only its own scripts can use, such as dbQuery. */
  ownName?: string;
  /** It also takes `{mode: "multiple", items: [...]}`, with its fields in each item. */
  takesMultiple: boolean;
  /** It always acts as the server's user. */
  isHost: boolean;
}

export interface Declarations {
  blocks: BlockDeclaration[];
  /** The fields that every block takes. */
  commonFields: FieldDeclaration[];
  shapes: Record<string, Shape>;
}

/** Every block type of the project, custom blocks included. */
export function useDeclarations(): UseQueryResult<Declarations, ApiError> {
  return useTool<Declarations>("get_block_schemas", { format: "json" });
}
