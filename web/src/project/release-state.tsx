import type { ReactNode } from "react";

import type { Target } from "../api/types";

export function ReleaseState(_props: { target: Target }): ReactNode {
  return null;
}
