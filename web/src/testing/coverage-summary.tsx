import "./testing.css";

import { X } from "lucide-react";
import type { ReactNode } from "react";

import { useTool } from "../api/queries";
import { IconButton } from "../ui/button";
import { type Coverage, isBranch } from "./coverage";
import type { Testing } from "./use-testing";

function shareOf(coverage: Coverage, noun: string, isOfKind: (part: string) => boolean): string {
  const taken = [...coverage.covered].filter(isOfKind).length;
  const all = taken + [...coverage.uncovered].filter(isOfKind).length;
  return all > 0 ? `${taken} of ${all} ${noun}` : "";
}

interface CoverageSummaryProps {
  coverage: Coverage;
  testing: Testing;
}

/** Floats over a canvas on which coverage is drawn. */
export function CoverageSummary({ coverage, testing }: CoverageSummaryProps): ReactNode {
  const { target } = testing;
  const revisions = useTool("list_revisions", { target });
  const newest = revisions.data?.items[0]?.revision ?? 0;
  const shares = [
    shareOf(coverage, "blocks", (part) => !isBranch(part)),
    shareOf(coverage, "branches", isBranch),
    coverage.mocked.size > 0 && `${coverage.mocked.size} mocked`,
  ];
  return (
    <div className="graph-tools coverage-summary" role="status" aria-label="Coverage">
      <div className="grow">
        <strong className="truncate">Coverage of {coverage.title}</strong>
        <p className="muted">{shares.filter(Boolean).join(", ")}</p>
        {newest > (coverage.revision ?? newest) && (
          <p className="coverage-stale">The canvas has changed since.</p>
        )}
      </div>
      <IconButton label="Clear the coverage" icon={X} onClick={() => testing.show(undefined)} />
    </div>
  );
}
