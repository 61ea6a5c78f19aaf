import { Check, MessageSquarePlus, X } from "lucide-react";
import { type ReactNode, useState } from "react";

import { useHasRole } from "../api/me";
import type { Approval } from "../api/types";
import { Button } from "../ui/button";
import { Field } from "../ui/field";
import { isPromotion } from "./approval";
import { Deadline } from "./deadline";
import { GateContext } from "./gate-context";
import { type Decision, useDecision } from "./use-decision";

const COMMENT_LENGTH_MAX = 2000;

/** The form that approves or rejects a pending approval. */
export function DecisionForm({ approval }: { approval: Approval }): ReactNode {
  const mayDecide = useHasRole("admin");
  const { mutate, isPending } = useDecision(approval.id);
  const [text, setText] = useState(approval.message);
  const [comment, setComment] = useState<string | null>(null);
  const isEdited = text !== approval.message;

  function answer(decision: Decision["decision"]): void {
    const ownText = decision === "approve" && isEdited ? text : undefined;
    mutate({ decision, comment: comment || undefined, text: ownText });
  }

  return (
    <div className="approval-form">
      <GateContext approval={approval} />
      {approval.editable && mayDecide ? (
        <Field
          label="Text to approve"
          help="You may change it. The run goes on with this text."
          error={text === "" ? "The text cannot be empty." : undefined}
        >
          {(control) => (
            <textarea
              {...control}
              className="input approval-text"
              rows={4}
              value={text}
              onChange={(event) => setText(event.target.value)}
            />
          )}
        </Field>
      ) : (
        !isPromotion(approval) && <p className="approval-message">{approval.message}</p>
      )}
      {comment !== null && (
        <Field label="Comment">
          {(control) => (
            <input
              {...control}
              autoFocus
              className="input"
              maxLength={COMMENT_LENGTH_MAX}
              value={comment}
              onChange={(event) => setComment(event.target.value)}
            />
          )}
        </Field>
      )}
      <div className="approval-foot">
        <div className="approval-aside">
          <Deadline at={approval.deadline} />
          {mayDecide && comment === null && (
            <Button look="quiet" icon={MessageSquarePlus} onClick={() => setComment("")}>
              Add a comment
            </Button>
          )}
        </div>
        {mayDecide ? (
          <div className="approval-buttons">
            <Button look="danger" icon={X} disabled={isPending} onClick={() => answer("reject")}>
              Reject
            </Button>
            <Button
              look="primary"
              icon={Check}
              disabled={isPending || (isEdited && text === "")}
              onClick={() => answer("approve")}
            >
              Approve
            </Button>
          </div>
        ) : (
          <span className="muted">Only an admin can decide.</span>
        )}
      </div>
    </div>
  );
}
