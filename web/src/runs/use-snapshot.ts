import { useMemo } from "react";

import { useDeclarations } from "../api/declarations";
import type { CanvasView, ItemKind } from "../api/types";
import type { Canvas } from "../model/canvas";
import { readCanvas } from "../model/view";
import { isKind } from "../project/item";

export function useSnapshot(kind: ItemKind | undefined, view?: CanvasView): Canvas | undefined {
  const declarations = useDeclarations().data;
  return useMemo(
    () => (isKind(kind) ? view && declarations && readCanvas(kind, view, declarations) : undefined),
    [kind, view, declarations],
  );
}
