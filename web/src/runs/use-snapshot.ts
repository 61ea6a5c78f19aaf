import { useMemo } from "react";

import { useDeclarations } from "../api/declarations";
import type { CanvasView, ItemKind } from "../api/types";
import type { Canvas } from "../model/canvas";
import { readCanvas } from "../model/view";

export function useSnapshot(kind: ItemKind | undefined, view?: CanvasView): Canvas | undefined {
  const declarations = useDeclarations().data;
  return useMemo(() => {
    if (!kind || kind === "middleware" || !view || !declarations) return undefined;
    return readCanvas(kind, view, declarations);
  }, [kind, view, declarations]);
}
