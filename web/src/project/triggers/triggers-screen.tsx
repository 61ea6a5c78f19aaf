import "./triggers.css";

import { Clock, MailX, Settings } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";

import { useHasRole } from "../../api/me";
import type { Trigger } from "../../api/types";
import { canvasPathOf } from "../../model/naming";
import type { MenuItem } from "../../ui/menu";
import { Page } from "../../ui/page";
import { Time } from "../../ui/time";
import { useDialog } from "../../ui/use-dialog";
import { TEXT } from "../form/text-codecs";
import { deleteCommand } from "../list/delete-command";
import { type Column, Listing, RowOpener } from "../list/listing";
import { switchColumns } from "../list/switch-columns";
import { useCreating } from "../list/use-creating";
import { DeadLettersDialog } from "./dead-letters-dialog";
import { HeldUp } from "./held-up";
import { TargetWarning } from "./target-warning";
import { readsAQueue, TRIGGER_TYPES } from "./trigger";
import { TriggerDialog } from "./trigger-dialog";

function Cause({ type, schedule, timezone, source }: Trigger): ReactNode {
  if (type === "failure") return "Something fails";
  return (
    <>
      <code>{schedule ?? TEXT.write(source?.stream)}</code>
      <p className="listing-about">{timezone ?? TRIGGER_TYPES[type]?.title}</p>
    </>
  );
}

function Started({ workflow, flow }: Trigger): ReactNode {
  const item = flow ?? workflow;
  if (!item) return <span className="muted">Nothing</span>;
  return (
    <Link href={canvasPathOf({ kind: flow ? "flow" : "workflow", id: item.id })}>{item.name}</Link>
  );
}

function Next({ type, active, devActive, nextAt }: Trigger): ReactNode {
  if (!active && !devActive) return <span className="muted">Switched off</span>;
  if (type === "failure") return <span className="muted">On a failure</span>;
  const at = nextAt?.production ?? nextAt?.development;
  if (!at) return <span className="muted">{nextAt ? "Never" : "On a message"}</span>;
  return (
    <>
      <Time at={at} />
      {!nextAt?.production && <p className="listing-about">In development</p>}
    </>
  );
}

export function TriggersScreen(): ReactNode {
  const [dialog, open] = useDialog();
  const creating = useCreating("trigger");
  const mayChange = useHasRole("creator");
  const edit = ({ id }: Trigger): void =>
    open((close) => <TriggerDialog id={id} onClose={close} />);

  const columns: Column<Trigger>[] = [
    {
      title: "Name",
      cell: (trigger) => (
        <div className="trigger-name">
          <RowOpener onOpen={() => edit(trigger)}>{trigger.name}</RowOpener>
          {trigger.disabledReason && (
            <p className="field-about field-error">{trigger.disabledReason}</p>
          )}
          <HeldUp heldUp={trigger.heldUp} />
          <TargetWarning trigger={trigger} />
        </div>
      ),
    },
    { title: "When", cell: Cause },
    { title: "Starts", cell: Started },
    {
      title: "Next",
      isNarrow: true,
      cell: (trigger) => trigger.type !== "internal" && <Next {...trigger} />,
    },
    ...switchColumns("save_trigger", "triggerId"),
  ];
  const deadLettersCommand = (trigger: Trigger): MenuItem => ({
    label: "Dead letters",
    icon: MailX,
    onChoose: () => open((close) => <DeadLettersDialog trigger={trigger} onClose={close} />),
  });
  const commandsOf = (trigger: Trigger): MenuItem[] => [
    { label: "Settings", icon: Settings, onChoose: () => edit(trigger) },
    ...(readsAQueue(trigger.type) ? [deadLettersCommand(trigger)] : []),
    deleteCommand(open, {
      name: trigger.name,
      consequence: "It starts no more runs. Those that it has started go on.",
      tool: "delete_trigger",
      args: { triggerId: trigger.id },
    }),
  ];

  return (
    <Page
      title="Triggers"
      about="Schedules, queues and failures that start workflows and flows."
      actions={creating.button}
    >
      <Listing
        tool="list_triggers"
        noun="triggers"
        columns={columns}
        nameOf={(trigger) => trigger.name}
        commandsOf={mayChange ? commandsOf : undefined}
        empty={{
          icon: Clock,
          text: "Start a workflow or a flow at set times, for each message in a queue, or when something fails.",
          action: creating.firstButton,
        }}
      />
      {creating.isOpen && <TriggerDialog onClose={creating.close} />}
      {dialog}
    </Page>
  );
}
