import type { ReactNode } from "react";

import type { Target } from "../api/types";

export function ReleaseDialog(_props: { target: Target; onClose: () => void }): ReactNode {
  return null;
}
