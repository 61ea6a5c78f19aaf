import { Lock, Pencil, SlidersHorizontal } from "lucide-react";
import type { ReactNode } from "react";

import type { AppConfigKey } from "../../api/types";
import { Badge } from "../../ui/badge";
import type { MenuItem } from "../../ui/menu";
import { Page } from "../../ui/page";
import { useDialog } from "../../ui/use-dialog";
import { deleteCommand } from "../list/delete-command";
import { type Column, Listing, RowOpener } from "../list/listing";
import { presenceColumns } from "../list/presence-columns";
import { useCreating } from "../list/use-creating";
import { KeyDialog, TYPE_TITLES } from "./key-dialog";

export function AppConfigScreen(): ReactNode {
  const [dialog, open] = useDialog();
  const creating = useCreating("key");
  const edit = ({ id }: AppConfigKey): void =>
    open((close) => <KeyDialog id={id} onClose={close} />);

  const columns: Column<AppConfigKey>[] = [
    {
      title: "Key",
      cell: (key) => (
        <span className="row">
          <RowOpener onOpen={() => edit(key)}>
            <code>{key.keyName}</code>
          </RowOpener>
          {key.isEncrypted && <Badge icon={Lock}>Secret</Badge>}
        </span>
      ),
    },
    { title: "Type", isNarrow: true, cell: (key) => TYPE_TITLES[key.dataType] },
    ...presenceColumns<AppConfigKey>("hasDevValue", "hasProdValue"),
  ];
  const commandsOf = (key: AppConfigKey): MenuItem[] => [
    { label: "Change", icon: Pencil, onChoose: () => edit(key) },
    deleteCommand(open, {
      name: key.keyName,
      consequence: "Both its values go for good, and scripts that read it get undefined.",
      tool: "delete_app_config",
      args: { appConfigId: key.id },
    }),
  ];

  return (
    <Page
      title="App config"
      about="Settings and secrets, with one value for development and one for production."
      actions={creating.button}
    >
      <Listing
        tool="list_app_config"
        noun="keys"
        columns={columns}
        nameOf={(key) => key.keyName}
        commandsOf={commandsOf}
        empty={{
          icon: SlidersHorizontal,
          text: 'Keep API keys and addresses out of your canvases. A script reads one with getConfig("KEY").',
          action: creating.firstButton,
        }}
      />
      {creating.isOpen && <KeyDialog onClose={creating.close} />}
      {dialog}
    </Page>
  );
}
