// What test runs took of a canvas, and how that is drawn on it.

import { Check, CircleDashed, Split, X } from "lucide-react";

import type { TestRun } from "../api/types";
import type { Mark, Marks } from "../graph/marks";
import { type Canvas, edgeName } from "../model/canvas";
import { MOCKED } from "../runs/mocked";

/** Its sets hold block keys, and branches as `key.handle`. */
export interface Coverage {
  /** Names the suite or suites that were run. */
  title: string;
  revision?: number;
  covered: ReadonlySet<string>;
  uncovered: ReadonlySet<string>;
  /** Covered, but a hook stood in for it each time. */
  mocked: ReadonlySet<string>;
}

const COVERED: Mark = { tone: "good", icon: Check, label: "Covered" };
const UNCOVERED: Mark = { tone: "warn", icon: CircleDashed, label: "Not covered", isDashed: true };
const UNTAKEN: Mark = { tone: "warn", icon: X, label: "Not taken", isDashed: true };

/** Undefined if none of the runs came to an end. */
export function coverageOf(title: string, runs: TestRun[]): Coverage | undefined {
  const partsOf = (run: TestRun): string[] => run.coverage?.covered ?? [];
  const covered = new Set(runs.flatMap(partsOf));
  const missed = runs.flatMap((run) => run.coverage?.uncovered ?? []);
  const executed = new Set(
    runs.flatMap((run) => partsOf(run).filter((part) => !run.mockedBlocks?.includes(part))),
  );
  if (covered.size + missed.length === 0) return undefined;
  return {
    title,
    revision: runs[0]?.revision,
    covered,
    uncovered: new Set(missed.filter((part) => !covered.has(part))),
    mocked: new Set([...covered].filter((part) => !executed.has(part))),
  };
}

export function isBranch(part: string): boolean {
  return part.includes(".");
}

function markOf(key: string, coverage: Coverage, unwired: string[]): Mark | undefined {
  if (coverage.uncovered.has(key)) return UNCOVERED;
  if (!coverage.covered.has(key)) return undefined;
  const mark = coverage.mocked.has(key) ? MOCKED : COVERED;
  // A branch that leads nowhere has no wire to say this on.
  const handles = unwired.flatMap((branch) => {
    const [from, handle] = branch.split(".");
    return from === key ? [handle] : [];
  });
  if (handles.length === 0) return mark;
  return { tone: "warn", icon: Split, label: `${mark.label}, ${handles.join(" and ")} not taken` };
}

export function marksOf(coverage: Coverage, { blocks, edges }: Canvas): Marks {
  const { covered, uncovered } = coverage;
  const wired = new Set(edges.map(({ from, handle }) => `${from}.${handle}`));
  const unwired = [...uncovered].filter((part) => isBranch(part) && !wired.has(part));
  // One handle may have several wires, as a switch has for its cases.
  const untaken = edges.filter(({ from, handle, to }) => {
    const branch = `${from}.${handle}`;
    return uncovered.has(branch) || (covered.has(branch) && uncovered.has(to));
  });
  return {
    blocks: new Map(
      blocks.flatMap(({ key }) => {
        const mark = markOf(key, coverage, unwired);
        return mark ? [[key, mark] as const] : [];
      }),
    ),
    wires: new Map(untaken.map((edge) => [edgeName(edge), UNTAKEN])),
  };
}
