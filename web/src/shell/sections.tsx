import {
  Activity,
  Clock,
  Database,
  FolderOpen,
  House,
  Inbox,
  KeyRound,
  type LucideIcon,
  Plug,
  ScrollText,
  SlidersHorizontal,
} from "lucide-react";
import type { ReactNode } from "react";

import type { Kind, Role } from "../api/types";
import { ApprovalsScreen } from "../approvals/approvals-screen";
import { isKind, KIND_ICONS, KIND_TITLES, listPathOf } from "../project/item";
import { RunsScreen } from "../runs/runs-screen";

/** An entry of the navigation, and the screen that it leads to. */
export interface Section {
  path: string;
  title: string;
  icon: LucideIcon;
  /** The least role that may see it. */
  role: Role;
  screen: ReactNode;
}

function section(
  path: string,
  title: string,
  icon: LucideIcon,
  screen: ReactNode,
  role: Role = "viewer",
): Section {
  return { path, title, icon, screen, role };
}

function sectionOf(kind: Kind): Section {
  return section(listPathOf(kind), `${KIND_TITLES[kind]}s`, KIND_ICONS[kind], null);
}

export const SECTION_GROUPS: { title: string; sections: Section[] }[] = [
  {
    title: "",
    sections: [
      section("/", "Home", House, null),
      section("/approvals", "Approvals", Inbox, <ApprovalsScreen />),
      section("/runs", "Runs", Activity, <RunsScreen />),
    ],
  },
  {
    title: "Build",
    sections: [
      sectionOf("route"),
      sectionOf("workflow"),
      sectionOf("flow"),
      sectionOf("custom_block"),
      section("/triggers", "Triggers", Clock, null),
    ],
  },
  {
    title: "Data",
    sections: [
      section("/integrations", "Integrations", Plug, null, "creator"),
      section("/migrations", "Migrations", Database, null, "creator"),
      section("/app-config", "App config", SlidersHorizontal, null, "creator"),
    ],
  },
  {
    title: "Manage",
    sections: [
      section("/logs", "Logs", ScrollText, null),
      section("/tokens", "Tokens", KeyRound, null, "admin"),
      section("/projects", "Projects", FolderOpen, null),
    ],
  },
];

export const SECTIONS = SECTION_GROUPS.flatMap((group) => group.sections);

/** The section that an address belongs to. A canvas belongs to the list of its kind. */
export function sectionAt(path: string): Section | undefined {
  const [, first, second] = path.split("/");
  const wanted = first === "canvas" && isKind(second) ? listPathOf(second) : `/${first}`;
  return SECTIONS.find((each) => each.path === wanted);
}
