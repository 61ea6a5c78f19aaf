import { isDeferred } from "../api/results";
import type { Deferred } from "../api/types";
import { toast } from "../ui/toast";

/** Shows a toast and returns true if the call is waiting for approval. */
export function notifyIfDeferred(answer: unknown): answer is Deferred {
  const mustWait = isDeferred(answer);
  if (mustWait) toast("This touches production, so it waits in Approvals for an admin.");
  return mustWait;
}
