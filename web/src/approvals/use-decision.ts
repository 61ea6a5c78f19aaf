import { useMutation, type UseMutationResult } from "@tanstack/react-query";

import { type ApiError, callTool } from "../api/client";
import { queryClient } from "../api/queries";
import { toast } from "../ui/toast";

export interface Decision {
  decision: "approve" | "reject";
  comment?: string;
  text?: string;
}

interface Decided {
  /** The result of an approved change. A promotion may still fail one of its checks. */
  result?: { status?: string; failed?: { message: string }[] };
}

function isAlreadyDecided(error: ApiError): boolean {
  return error.message.includes("already decided");
}

/** Reports through toasts, since the buttons may be gone by the time the server answers. */
async function decide(approvalId: string, decision: Decision): Promise<void> {
  try {
    const { result } = await callTool<Decided>("decide_approval", {
      approvalId,
      ...decision,
      via: "web",
    });
    if (result?.failed) {
      const reasons = result.failed.map(({ message }) => message).join(" ");
      toast(new Error(`It was approved, but it did not go live. ${reasons}`));
    }
  } catch (error) {
    const refusal = error as ApiError;
    toast(isAlreadyDecided(refusal) ? refusal.message : refusal);
  }
}

export function useDecision(approvalId: string): UseMutationResult<void, Error, Decision> {
  return useMutation({
    mutationFn: (decision) => decide(approvalId, decision),
    // The buttons stay off until the outcome has been read.
    onSettled: () => queryClient.invalidateQueries(),
  });
}
