import type { ReactNode } from "react";

import type { Target } from "../api/types";

export function CanvasScreen({ target }: { target: Target }): ReactNode {
  return <div>{target.id}</div>;
}
