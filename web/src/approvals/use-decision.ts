import { useMutation, type UseMutationResult } from "@tanstack/react-query";

import { type ApiError, callTool } from "../api/client";
import { itemsOf, membersOf } from "../api/json";
import { queryClient } from "../api/queries";
import { toast } from "../ui/toast";

export interface Decision {
  decision: "approve" | "reject";
  comment?: string;
  text?: string;
}

/** Reports through toasts, since the buttons may be gone by the time the server answers. */
async function decide(approvalId: string, decision: Decision): Promise<void> {
  try {
    const { result } = await callTool("decide_approval", {
      approvalId,
      ...decision,
      via: "web",
    });
    // An approved promotion may still fail one of its gates.
    const { failed } = membersOf(result);
    if (failed) {
      const reasons = itemsOf(failed)
        .map((gate) => membersOf(gate).message)
        .join(" ");
      toast(new Error(`It was approved, but it did not go live. ${reasons}`));
    }
  } catch (error) {
    const refusal = error as ApiError;
    toast(refusal.code === "already_decided" ? refusal.message : refusal);
  }
}

export function useDecision(approvalId: string): UseMutationResult<void, Error, Decision> {
  return useMutation({
    mutationFn: (decision) => decide(approvalId, decision),
    // The buttons stay off until the outcome has been read.
    onSettled: () => queryClient.invalidateQueries(),
  });
}
