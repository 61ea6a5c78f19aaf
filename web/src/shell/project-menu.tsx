import { ChevronsUpDown, Settings } from "lucide-react";
import type { ReactNode } from "react";
import { useLocation } from "wouter";

import { chooseProject } from "../project/projects/address";
import { useProject, useProjects } from "../project/projects/projects";
import { Menu, type MenuItem } from "../ui/menu";
import { sectionAt } from "./sections";

export function ProjectMenu({ onNavigate }: { onNavigate: () => void }): ReactNode {
  const [path, navigate] = useLocation();
  const current = useProject().data;
  const projects = useProjects().data ?? [];

  function openProjects(): void {
    navigate("/projects");
    onNavigate();
  }

  const choices = projects
    .filter((project) => !project.hidden || project.id === current?.id)
    .map((project): MenuItem => {
      const isChosen = project.id === current?.id;
      function onChoose(): void {
        if (isChosen) return;
        // Go back to the section's list, since the open item belongs to the previous project.
        chooseProject(project.id, sectionAt(path)?.path ?? "/");
        onNavigate();
      }
      return { label: project.name, isChosen, onChoose };
    });
  const manage: MenuItem = {
    label: "Manage projects",
    icon: Settings,
    startsGroup: true,
    onChoose: openProjects,
  };

  return (
    <Menu
      label={`Project: ${current?.name ?? ""}`}
      className="navigation-entry navigation-opener"
      items={[...choices, manage]}
    >
      <img src="/assets/icon.svg" alt="" width={24} height={24} />
      <span className="navigation-words grow truncate">{current?.name}</span>
      <ChevronsUpDown className="navigation-words" />
    </Menu>
  );
}
