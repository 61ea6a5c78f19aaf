import type { ReactNode } from "react";

import { Options } from "../../ui/options";
import { SPANS, useSpan } from "./traffic";

export function SpanChoice(): ReactNode {
  const [span, setSpan] = useSpan();
  return (
    <select
      className="input traffic-span"
      aria-label="Time span"
      value={span}
      onChange={(event) => setSpan(event.target.value)}
    >
      <Options titles={SPANS} />
    </select>
  );
}
