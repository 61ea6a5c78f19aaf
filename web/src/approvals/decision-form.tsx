import { Check, MessageSquarePlus, Undo2, X } from "lucide-react";
import type { ReactNode } from "react";

import { useHasRole } from "../api/me";
import type { Approval } from "../api/types";
import { Button } from "../ui/button";
import { Field } from "../ui/field";
import { isPromotion } from "./approval";
import { Deadline } from "./deadline";
import { GateContext } from "./gate-context";
import { useDecision } from "./use-decision";

const COMMENT_LENGTH_MAX = 2000;

/** The form that approves or rejects a pending approval. */
export function DecisionForm({ approval }: { approval: Approval }): ReactNode {
  const mayDecide = useHasRole("admin");
  const { answer, canApprove, canReject, decide } = useDecision(approval);
  const { text, isEdited, comment, change } = answer;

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
              onChange={(event) => change({ text: event.target.value })}
            />
          )}
        </Field>
      ) : (
        !isPromotion(approval) && <p className="approval-message">{approval.message}</p>
      )}
      {comment !== undefined && (
        <Field label="Comment">
          {(control) => (
            <input
              {...control}
              autoFocus={comment === ""}
              className="input"
              maxLength={COMMENT_LENGTH_MAX}
              value={comment}
              onChange={(event) => change({ comment: event.target.value })}
            />
          )}
        </Field>
      )}
      <div className="approval-foot">
        <div className="approval-aside">
          <Deadline at={approval.deadline} />
          {mayDecide && comment === undefined && (
            <Button look="quiet" icon={MessageSquarePlus} onClick={() => change({ comment: "" })}>
              Add a comment
            </Button>
          )}
          {isEdited && (
            <Button look="quiet" icon={Undo2} onClick={() => change({ text: undefined })}>
              Restore the text
            </Button>
          )}
        </div>
        {mayDecide ? (
          <div className="approval-buttons">
            <Button look="danger" icon={X} disabled={!canReject} onClick={() => decide("reject")}>
              Reject
            </Button>
            <Button
              look="primary"
              icon={Check}
              disabled={!canApprove}
              onClick={() => decide("approve")}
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
