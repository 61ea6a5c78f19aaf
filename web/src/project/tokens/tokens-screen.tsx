import { KeyRound, Terminal } from "lucide-react";
import type { ReactNode } from "react";

import { useMe } from "../../api/me";
import type { Token } from "../../api/types";
import { Badge } from "../../ui/badge";
import type { MenuItem } from "../../ui/menu";
import { Page } from "../../ui/page";
import { Time } from "../../ui/time";
import { useDialog } from "../../ui/use-dialog";
import { deleteCommand } from "../list/delete-command";
import { type Column, Listing } from "../list/listing";
import { useCreating } from "../list/use-creating";
import { useProjects } from "../projects/projects";
import { NewTokenDialog, ROLE_TITLES } from "./new-token-dialog";

function RoleOf({ role, host }: Token): ReactNode {
  return (
    <span className="row">
      {ROLE_TITLES[role]}
      {host && role === "creator" && (
        <Badge tone="warn" icon={Terminal}>
          Host blocks
        </Badge>
      )}
    </span>
  );
}

export function TokensScreen(): ReactNode {
  const [dialog, open] = useDialog();
  const creating = useCreating("token");
  const me = useMe();
  const projects = useProjects().data;

  function projectOf({ projectId }: Token): string {
    if (projectId === null) return "All projects";
    return projects?.find(({ id }) => id === projectId)?.name ?? projectId;
  }

  const columns: Column<Token>[] = [
    {
      title: "Name",
      cell: ({ name }) => (
        <span className="row">
          <span className="listing-name">{name}</span>
          {name === me.name && <Badge tone="info">You</Badge>}
        </span>
      ),
    },
    { title: "Role", cell: RoleOf },
    { title: "Project", cell: projectOf },
    { title: "Created", isNarrow: true, cell: (token) => <Time at={token.createdAt} /> },
  ];
  const commandsOf = ({ id, name }: Token): MenuItem[] => [
    deleteCommand(open, {
      verb: "Revoke",
      name,
      consequence:
        name === me.name
          ? "You are signed in with it. You will be signed out, and need another token to return."
          : "Whoever uses it loses access at once, and the changes that it asked for lapse.",
      tool: "revoke_token",
      args: { id },
    }),
  ];

  return (
    <Page
      title="Tokens"
      about="Give each person and each agent their own."
      actions={creating.button}
    >
      <Listing
        tool="list_tokens"
        noun="tokens"
        columns={columns}
        nameOf={(token) => token.name}
        textOf={(token) => `${token.name} ${token.role}`}
        commandsOf={commandsOf}
        empty={{ icon: KeyRound, text: "A token signs a person or an agent in." }}
      />
      {creating.isOpen && <NewTokenDialog onClose={creating.close} />}
      {dialog}
    </Page>
  );
}
