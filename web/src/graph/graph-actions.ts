import { createContext } from "react";

import type { JsonObject } from "../api/json";
import type { Position } from "../api/types";
import type { Edge } from "../model/canvas";
import type { Size } from "../model/geometry";
import type { Outlet } from "../model/wiring";

/** What the controls on cards, notes and wires do. Points are on the screen. */
export interface GraphActions {
  addAfter: (outlet: Outlet, point: Position) => void;
  addInto: (edge: Edge, point: Position) => void;
  cut: (edge: Edge) => void;
  write: (key: string, patch: JsonObject) => void;
  resize: (key: string, frame: Position & Size) => void;
  closeNote: () => void;
}

/** Null where the graph is read-only. */
export const Actions = createContext<GraphActions | null>(null);

/** The id of the note whose text is being edited. */
export const OpenNote = createContext<string | null>(null);
