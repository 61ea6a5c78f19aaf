import { Minus, Pencil, Plus, TriangleAlert } from "lucide-react";

import type { Mark } from "../graph/marks";

export const ADDED: Mark = { tone: "good", icon: Plus, label: "added" };
export const CHANGED: Mark = { tone: "info", icon: Pencil, label: "changed" };
export const REMOVED: Mark = { tone: "bad", icon: Minus, label: "removed", isDashed: true };
export const UNTESTED: Mark = { tone: "warn", icon: TriangleAlert, label: "untested" };
