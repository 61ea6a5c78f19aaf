import type { ReactNode } from "react";

import { Select } from "../../ui/options";
import { SPANS, useSpan } from "./traffic";

export function SpanChoice(): ReactNode {
  const [span, setSpan] = useSpan();
  return (
    <Select
      label="Time span"
      className="traffic-span"
      titles={SPANS}
      value={span}
      onChoose={setSpan}
    />
  );
}
