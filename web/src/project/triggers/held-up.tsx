import type { ReactNode } from "react";

import type { Trigger } from "../../api/types";
import { Notice } from "../../ui/states";

const ENVIRONMENTS = ["production", "development"] as const;

/** Why a queue trigger that is switched on starts no runs. */
export function HeldUp({ heldUp }: Pick<Trigger, "heldUp">): ReactNode {
  return ENVIRONMENTS.filter((env) => heldUp?.[env]).map((env) => (
    <Notice key={env} tone="warn">
      Held up in {env}: {heldUp?.[env]}
    </Notice>
  ));
}
