import type { UseQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";

import { Dialog } from "../../ui/dialog";
import { QueryFallback } from "../../ui/states";

interface LoadingDialogProps {
  /** The query that the form is waiting for. */
  query: UseQueryResult<unknown, Error>;
  onClose: () => void;
}

/** Stands in for a form until what it changes has been read. */
export function LoadingDialog({ query, onClose }: LoadingDialogProps): ReactNode {
  return (
    <Dialog title="One moment" onClose={onClose}>
      <QueryFallback query={query} />
    </Dialog>
  );
}
