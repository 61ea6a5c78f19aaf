import { Network, Plug, PlugZap, Settings } from "lucide-react";
import type { ReactNode } from "react";

import { useHasRole } from "../../api/me";
import { useIsCluster } from "../../api/nodes";
import type { Integration } from "../../api/types";
import { Badge } from "../../ui/badge";
import type { MenuItem } from "../../ui/menu";
import { Page } from "../../ui/page";
import { toast } from "../../ui/toast";
import { useDialog } from "../../ui/use-dialog";
import { deleteCommand } from "../list/delete-command";
import { type Column, Listing, RowOpener } from "../list/listing";
import { presenceColumns } from "../list/presence-columns";
import { useCreating } from "../list/use-creating";
import { testConnection } from "./connection-test";
import { GROUP_TITLES } from "./integration";
import { IntegrationDialog } from "./integration-dialog";
import { NewIntegrationDialog } from "./new-integration-dialog";

function test({ id, name }: Integration, env: "development" | "production"): void {
  testConnection({ integrationId: id, env }).then(
    () => toast(`${name} connects in ${env}.`),
    (error: Error) => toast(new Error(`${name} does not connect: ${error.message}`)),
  );
}

function VariantOf({ variant, isShared }: Integration): ReactNode {
  return (
    <span className="row">
      {variant}
      {isShared && <Badge icon={Network}>Shared</Badge>}
    </span>
  );
}

export function IntegrationsScreen(): ReactNode {
  const [dialog, open] = useDialog();
  const creating = useCreating("integration");
  const isAdmin = useHasRole("admin");
  const isCluster = useIsCluster();
  const edit = ({ id, group, variant }: Integration): void =>
    open((close) => <IntegrationDialog {...{ id, group, variant }} onClose={close} />);

  const columns: Column<Integration>[] = [
    { title: "Name", cell: (row) => <RowOpener onOpen={() => edit(row)}>{row.name}</RowOpener> },
    { title: "Kind", cell: (row) => GROUP_TITLES[row.group] },
    { title: "Variant", cell: VariantOf },
    ...presenceColumns<Integration>("hasDevConfig", "hasProdConfig"),
  ];
  const commandsOf = (row: Integration): MenuItem[] => [
    { label: "Settings", icon: Settings, onChoose: () => edit(row) },
    { label: "Test connection", icon: PlugZap, onChoose: () => test(row, "development") },
    ...(isAdmin
      ? [
          {
            label: "Test production's connection",
            icon: PlugZap,
            onChoose: () => test(row, "production"),
          },
        ]
      : []),
    deleteCommand(open, {
      name: row.name,
      consequence: "Its settings and migrations are forgotten. Its data stays where it is.",
      tool: "delete_integration",
      args: { integrationId: row.id },
    }),
  ];

  return (
    <Page
      title="Integrations"
      about="The databases, key-value stores and queues that blocks connect to."
      actions={creating.button}
    >
      <Listing
        tool="list_integrations"
        noun="integrations"
        columns={columns}
        nameOf={(row) => row.name}
        textOf={(row) => `${row.name} ${row.variant}`}
        commandsOf={commandsOf}
        empty={{
          icon: Plug,
          text: `Add one to keep data. ${isCluster ? "An embedded one" : "SQLite"} needs no set-up.`,
          action: creating.firstButton,
        }}
      />
      {creating.isOpen && <NewIntegrationDialog isCluster={isCluster} onClose={creating.close} />}
      {dialog}
    </Page>
  );
}
