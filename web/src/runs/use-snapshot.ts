import { useMemo } from "react";

import { useDeclarations } from "../api/declarations";
import type { CanvasView, Kind } from "../api/types";
import type { Canvas } from "../model/canvas";
import { readCanvas } from "../model/view";

export function useSnapshot(kind: Kind | undefined, view?: CanvasView): Canvas | undefined {
  const declarations = useDeclarations().data;
  return useMemo(
    () => kind && view && declarations && readCanvas(kind, view, declarations),
    [kind, view, declarations],
  );
}
