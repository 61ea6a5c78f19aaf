import "./pager.css";

import { ChevronLeft, ChevronRight } from "lucide-react";
import type { ReactNode } from "react";

import { Button } from "./button";

interface PagerProps {
  page: number;
  hasNext: boolean;
  onPage: (page: number) => void;
}

/** Shows nothing where all fits on one page. */
export function Pager({ page, hasNext, onPage }: PagerProps): ReactNode {
  if (page === 1 && !hasNext) return null;
  return (
    <nav className="pager" aria-label="Pages">
      <Button
        isRepeatable
        icon={ChevronLeft}
        disabled={page === 1}
        onClick={() => onPage(page - 1)}
      >
        Previous
      </Button>
      <span className="muted">Page {page}</span>
      <Button isRepeatable disabled={!hasNext} onClick={() => onPage(page + 1)}>
        Next
        <ChevronRight />
      </Button>
    </nav>
  );
}
