import type { ReactNode } from "react";

import { useHasRole } from "../../api/me";
import { SwitchField } from "./fields";

export function SyncField({ what }: { what: "value" | "settings" }): ReactNode {
  return (
    <SwitchField
      name="syncDev"
      label={`Development uses production's ${what}`}
      help="Drafts, and so agents, can then reach what production has. Only an admin sets this."
      disabled={!useHasRole("admin")}
    />
  );
}
