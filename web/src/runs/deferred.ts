import { toast } from "../ui/toast";

/** What start_run, retry_run and cancel_run answer. In production, a creator's call only asks. */
export interface RunAnswer {
  id: string;
  status: string;
  /** Why it may not start soon. */
  warning?: string;
}

/** Tells the person if the call only asked, and returns whether it did. */
export function notifyIfDeferred({ status }: RunAnswer): boolean {
  const isDeferred = status === "awaiting_approval";
  if (isDeferred) toast("This touches production, so it waits in Approvals for an admin.");
  return isDeferred;
}
