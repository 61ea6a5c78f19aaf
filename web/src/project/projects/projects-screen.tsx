import { Check, EyeOff, FolderOpen, Settings } from "lucide-react";
import type { ReactNode } from "react";

import { useHasRole } from "../../api/me";
import { useSession } from "../../api/session";
import type { Project } from "../../api/types";
import { Badge } from "../../ui/badge";
import type { MenuItem } from "../../ui/menu";
import { Page } from "../../ui/page";
import { useDialog } from "../../ui/use-dialog";
import { type Column, Listing, RowOpener } from "../list/listing";
import { useCreating } from "../list/use-creating";
import { chooseProject } from "./address";
import { ProjectDialog } from "./project-dialog";

export function ProjectsScreen(): ReactNode {
  const [dialog, open] = useDialog();
  const creating = useCreating("project");
  const isAdmin = useHasRole("admin");
  const currentId = useSession((session) => session.projectId);

  function enter({ id }: Project): void {
    chooseProject(id, "/");
  }

  const columns: Column<Project>[] = [
    {
      title: "Name",
      cell: (project) => (
        <>
          <span className="row">
            <RowOpener onOpen={() => enter(project)}>{project.name}</RowOpener>
            {project.id === currentId && (
              <Badge tone="info" icon={Check}>
                Open
              </Badge>
            )}
            {project.hidden && <Badge icon={EyeOff}>Hidden</Badge>}
          </span>
          {project.description && <p className="listing-about">{project.description}</p>}
        </>
      ),
    },
    {
      title: "Subdomain",
      cell: ({ subdomain }) =>
        subdomain ? <code>{subdomain}</code> : <span className="muted">None</span>,
    },
  ];
  const commandsOf = (project: Project): MenuItem[] => [
    {
      label: "Settings",
      icon: Settings,
      onChoose: () => open((close) => <ProjectDialog project={project} onClose={close} />),
    },
  ];

  return (
    <Page
      title="Projects"
      about="Each has its own canvases, integrations and app config."
      actions={creating.button}
    >
      <Listing
        tool="list_projects"
        noun="projects"
        columns={columns}
        nameOf={(project) => project.name}
        textOf={(project) => project.name}
        commandsOf={isAdmin ? commandsOf : undefined}
        empty={{ icon: FolderOpen, title: "No project is listed", text: "All are hidden." }}
      />
      {creating.isOpen && <ProjectDialog onClose={creating.close} />}
      {dialog}
    </Page>
  );
}
