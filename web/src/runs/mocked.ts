import { VenetianMask } from "lucide-react";

import type { Mark, Marks } from "../graph/marks";
import type { Step } from "./execution";

/** For a block that a test's hook stood in for. */
export const MOCKED: Mark = { tone: "info", icon: VenetianMask, label: "Mocked" };

/** A block that a hook made fail keeps showing that it failed. */
export function mockMarksOf(steps: Step[]): Marks {
  const latest = new Map(steps.filter((step) => !step.isInCall).map((step) => [step.key, step]));
  const mocked = [...latest.values()].filter((step) => step.isMocked && !step.error);
  return { blocks: new Map(mocked.map(({ key }) => [key, MOCKED])), wires: new Map() };
}
