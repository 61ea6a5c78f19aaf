import "./approval.css";
import "./gate-prompt.css";

import { Check, Pencil, X } from "lucide-react";
import { type ReactNode, type SyntheticEvent, useState } from "react";
import { createPortal } from "react-dom";

import { useHasRole } from "../api/me";
import type { Approval } from "../api/types";
import { Badge } from "../ui/badge";
import { Button } from "../ui/button";
import { Dialog } from "../ui/dialog";
import { titleOf } from "./approval";
import { DecisionForm } from "./decision-form";
import { GateContext } from "./gate-context";
import { useDecision } from "./use-decision";

/** The prompt is inside a block's card, which would otherwise handle its clicks and keys too. */
function keepEventFromBlock(event: SyntheticEvent): void {
  event.stopPropagation();
}

/** A waiting gate, small enough for its block: how the message starts, Approve and Reject. */
export function GatePrompt({ approval }: { approval: Approval }): ReactNode {
  const mayDecide = useHasRole("admin");
  const { answer, canApprove, canReject, decide } = useDecision(approval);
  const [isOpen, setOpen] = useState(false);
  return (
    <div
      className="gate-prompt nodrag nopan nokey"
      role="group"
      aria-label={`Gate ${approval.key}`}
      onClick={keepEventFromBlock}
      onDoubleClick={keepEventFromBlock}
      onKeyDown={isOpen ? keepEventFromBlock : undefined}
    >
      <GateContext approval={approval} />
      {answer.isEdited && (
        <Badge tone="info" icon={Pencil}>
          Edited
        </Badge>
      )}
      <p className="gate-prompt-message">{answer.text}</p>
      <button type="button" className="gate-prompt-more" onClick={() => setOpen(true)}>
        {approval.editable && mayDecide ? "Read and edit" : "Read in full"}
      </button>
      {mayDecide ? (
        <div className="row">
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
        <p className="muted">Only an admin can decide.</p>
      )}
      {isOpen &&
        createPortal(
          <Dialog title={titleOf(approval)} isWide onClose={() => setOpen(false)}>
            <DecisionForm approval={approval} />
          </Dialog>,
          document.body,
        )}
    </div>
  );
}
