import { Activity, Rocket, Settings } from "lucide-react";
import { Fragment, type ReactNode } from "react";
import { Link, useLocation } from "wouter";

import { useHasRole } from "../../api/me";
import type { Kind } from "../../api/types";
import { canvasPathOf, titleOf } from "../../model/naming";
import type { MenuItem } from "../../ui/menu";
import { Page } from "../../ui/page";
import { idArgumentOf, type Item, KIND_ICONS, KIND_TITLES, nounOf } from "../item";
import { deleteCommand } from "../list/delete-command";
import { type Column, Listing } from "../list/listing";
import { switchColumns } from "../list/switch-columns";
import { useCreating } from "../list/use-creating";
import { useDialog } from "../list/use-dialog";
import { ReleaseDialog } from "../release-dialog";
import { StateBadge } from "../release/state-badge";
import { SettingsDialog } from "../settings-dialog";
import { NewItemDialog } from "./new-item-dialog";

const WORDS: Record<Kind, { about: string; empty: string }> = {
  route: {
    about: "Canvases that answer HTTP requests.",
    empty: "A route is a method, a path and a canvas that makes the reply.",
  },
  workflow: {
    about: "Background work that survives a restart.",
    empty: "A workflow runs its blocks one after another, started by a trigger or by a route.",
  },
  flow: {
    about: "Pipelines of agents, commands and approvals.",
    empty: "A flow runs each block once those before it are done. Draw one, or bring a flow file.",
  },
  custom_block: {
    about: "Canvases that other canvases use as one block.",
    empty: "Draw something once, give it parameters, and find it in every palette.",
  },
};

const ADDRESS: Column<Item> = {
  title: "Address",
  cell: ({ method, path }) => (
    <code>
      <span className="muted">{method}</span>{" "}
      {path?.split(/(?=\/)/).map((segment, index) => (
        <Fragment key={index}>
          <wbr />
          {segment}
        </Fragment>
      ))}
    </code>
  ),
};

function columnsOf(kind: Kind): Column<Item>[] {
  const name = (item: Item): ReactNode => (
    <>
      <Link href={canvasPathOf({ kind, id: item.id })}>{titleOf(item)}</Link>
      {item.description && <p className="listing-about">{item.description}</p>}
    </>
  );
  return [
    { title: "Name", cell: name },
    ...(kind === "route" ? [ADDRESS] : []),
    { title: "Release", isNarrow: true, cell: (item) => <StateBadge state={item} /> },
    ...(kind === "custom_block" ? [] : switchColumns(`save_${kind}`, `${kind}Id`)),
  ];
}

export function ItemsScreen({ kind }: { kind: Kind }): ReactNode {
  const [, navigate] = useLocation();
  const [dialog, open] = useDialog();
  const creating = useCreating(nounOf(kind));
  const mayChange = useHasRole("creator");

  function commandsOf(item: Item): MenuItem[] {
    const target = { kind, id: item.id };
    const commands: MenuItem[] = [
      {
        label: "Settings",
        icon: Settings,
        onChoose: () => open((close) => <SettingsDialog target={target} onClose={close} />),
      },
      {
        label: "Release",
        icon: Rocket,
        onChoose: () => open((close) => <ReleaseDialog target={target} onClose={close} />),
      },
    ];
    if (kind !== "custom_block") {
      const onChoose = (): void => navigate(`/runs?${new URLSearchParams(target)}`);
      commands.push({ label: "Runs", icon: Activity, onChoose });
    }
    const live = item.prodVersionNumber
      ? ` Production loses v${item.prodVersionNumber} at once.`
      : "";
    const deletion = deleteCommand(open, {
      name: titleOf(item),
      consequence: `Its canvas and all its versions go for good.${live}`,
      tool: `delete_${kind}`,
      args: idArgumentOf(target),
    });
    return mayChange ? [...commands, deletion] : commands;
  }

  return (
    <Page title={`${KIND_TITLES[kind]}s`} about={WORDS[kind].about} actions={creating.button}>
      <Listing<Item>
        tool={`list_${kind}s`}
        args={{ versions: true }}
        noun={`${nounOf(kind)}s`}
        columns={columnsOf(kind)}
        nameOf={titleOf}
        textOf={kind === "custom_block" ? (item) => `${item.label} ${item.name}` : undefined}
        commandsOf={commandsOf}
        empty={{ icon: KIND_ICONS[kind], text: WORDS[kind].empty, action: creating.firstButton }}
      />
      {creating.isOpen && <NewItemDialog kind={kind} onClose={creating.close} />}
      {dialog}
    </Page>
  );
}
