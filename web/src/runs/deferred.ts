import { toast } from "../ui/toast";

/**
 * The result of start_run, retry_run and cancel_run. In production, a creator's call needs
 * approval.
 */
export interface RunAnswer {
  id: string;
  status: string;
  /** Why the run may not start soon. */
  warning?: string;
}

/** Shows a toast and returns true if the call is waiting for approval. */
export function notifyIfDeferred({ status }: RunAnswer): boolean {
  const isDeferred = status === "awaiting_approval";
  if (isDeferred) toast("This touches production, so it waits in Approvals for an admin.");
  return isDeferred;
}
