import "./triggers.css";

import { useMutation } from "@tanstack/react-query";
import { MailCheck, RefreshCw, Send } from "lucide-react";
import { type ReactNode, useState } from "react";

import { useHasRole } from "../../api/me";
import { useTool } from "../../api/queries";
import type { DeadLetter, Environment, Trigger } from "../../api/types";
import { ValueView } from "../../code/value-view";
import { Button, IconButton } from "../../ui/button";
import { counted } from "../../ui/counted";
import { Dialog } from "../../ui/dialog";
import { Empty, Loaded, Notice } from "../../ui/states";
import { Tabs } from "../../ui/tabs";
import { Time } from "../../ui/time";
import { change } from "../change";

const LETTERS_SHOWN_MAX = 50;
const TABS = { Development: "development", Production: "production" } as const;
type Tab = keyof typeof TABS;

interface LetterProps {
  letter: DeadLetter;
  isBusy: boolean;
  onResend: () => void;
}

function Letter({ letter, isBusy, onResend }: LetterProps): ReactNode {
  const { id, at, error, data } = letter;
  return (
    <li aria-label={`Dead letter ${id}`}>
      <div className="row">
        <p className="grow">
          <Time at={at} /> <code className="muted">{id}</code>
        </p>
        <Button icon={Send} disabled={isBusy} onClick={onResend}>
          Send again
        </Button>
      </div>
      <p className="field-error">{error}</p>
      <ValueView label="Message" value={data} />
    </li>
  );
}

function Letters({ triggerId, env }: { triggerId: string; env: Environment }): ReactNode {
  // One more than is shown tells whether there are others.
  const limit = LETTERS_SHOWN_MAX + 1;
  const query = useTool("list_dead_letters", { triggerId, env, limit });
  // The call always lists the ids, so that no dead letter is resent which the user has not seen.
  const resending = useMutation({
    mutationFn: (ids: string[]) => change("resend_dead_letters", { triggerId, env, ids }),
  });
  const { data: outcome, error, isPending, mutate: resend } = resending;

  function show({ items }: { items: DeadLetter[] }): ReactNode {
    if (items.length === 0) return <Empty icon={MailCheck} title={`No dead letters in ${env}`} />;
    const shown = items.slice(0, LETTERS_SHOWN_MAX);
    return (
      <>
        <div className="row">
          <p className="grow muted">
            {items.length > shown.length
              ? `These are ${shown.length}. The others follow as you send them.`
              : counted(shown.length, "dead letter")}
          </p>
          <IconButton label="Refresh" icon={RefreshCw} onClick={() => void query.refetch()} />
          {shown.length > 1 && (
            <Button
              look="primary"
              icon={Send}
              disabled={isPending}
              onClick={() => resend(shown.map(({ id }) => id))}
            >
              Send these {shown.length} again
            </Button>
          )}
        </div>
        <ul className="dead-letters">
          {shown.map((letter) => (
            <Letter
              key={letter.id}
              letter={letter}
              isBusy={isPending}
              onResend={() => resend([letter.id])}
            />
          ))}
        </ul>
      </>
    );
  }

  return (
    <>
      {error && <Notice tone="bad">{error.message}</Notice>}
      {outcome && <Notice tone="info">Sent {counted(outcome.resent, "message")} again.</Notice>}
      <Loaded query={query}>{show}</Loaded>
    </>
  );
}

interface DeadLettersDialogProps {
  trigger: Trigger;
  onClose: () => void;
}

export function DeadLettersDialog({ trigger, onClose }: DeadLettersDialogProps): ReactNode {
  const isAdmin = useHasRole("admin");
  const [tab, setTab] = useState<Tab>(isAdmin && trigger.active ? "Production" : "Development");
  const env = TABS[tab];
  return (
    <Dialog title={`Dead letters of ${trigger.name}`} isWide onClose={onClose}>
      <p className="muted">
        Messages whose last attempt failed. One that is sent again starts a new run, which may
        repeat what the failed one did.
      </p>
      <Tabs label="Environment" tabs={Object.keys(TABS) as Tab[]} chosen={tab} onChoose={setTab} />
      {env === "production" && !isAdmin ? (
        <Notice tone="info">Only an admin sees production's dead letters.</Notice>
      ) : (
        <Letters key={env} triggerId={trigger.id} env={env} />
      )}
    </Dialog>
  );
}
