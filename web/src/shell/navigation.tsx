import "./navigation.css";

import { Inbox } from "lucide-react";
import type { ReactNode } from "react";
import { Link, useLocation } from "wouter";

import { ranksAtLeast, useMe } from "../api/me";
import { usePendingCount } from "../approvals/pending";
import { useDoubtCount } from "../runs/doubts/count";
import { AccountMenu } from "./account-menu";
import { ProjectMenu } from "./project-menu";
import { type Section, sectionAt, SECTION_GROUPS } from "./sections";

interface NavigationProps {
  onNavigate: () => void;
}

function PendingCount(): ReactNode {
  const count = usePendingCount();
  if (count === 0) return null;
  return (
    <span className="navigation-count">
      {count}
      <span className="visually-hidden"> waiting</span>
    </span>
  );
}

function DoubtCount(): ReactNode {
  const count = useDoubtCount();
  if (!count) return null;
  return (
    <span className="navigation-count navigation-count-warn" title={count.sentence}>
      {count.figure}
      <span className="visually-hidden"> in doubt</span>
    </span>
  );
}

function SectionLink({ section, onNavigate }: NavigationProps & { section: Section }): ReactNode {
  const [path] = useLocation();
  const { title, icon: Icon } = section;
  return (
    <Link
      href={section.path}
      className="navigation-entry"
      title={title}
      aria-current={sectionAt(path) === section ? "page" : undefined}
      onClick={onNavigate}
    >
      <Icon />
      <span className="navigation-words grow">{title}</span>
      {section.path === "/approvals" && <PendingCount />}
      {section.path === "/runs" && <DoubtCount />}
    </Link>
  );
}

/** Keeps the badge in sight on a phone, where the navigation is folded away. */
export function ApprovalsShortcut({ onNavigate }: NavigationProps): ReactNode {
  return (
    <Link href="/approvals" className="navigation-entry" onClick={onNavigate}>
      <Inbox />
      <span className="visually-hidden">Approvals</span>
      <PendingCount />
    </Link>
  );
}

export function Navigation({ onNavigate }: NavigationProps): ReactNode {
  const { role } = useMe();
  return (
    <nav className="navigation" aria-label="Main">
      <ProjectMenu onNavigate={onNavigate} />
      <div className="navigation-groups">
        {SECTION_GROUPS.map(({ title, sections }) => {
          const allowed = sections.filter((section) => ranksAtLeast(role, section.role));
          if (allowed.length === 0) return null;
          return (
            <div key={title} className="navigation-group">
              {title && <p className="navigation-words muted">{title}</p>}
              {allowed.map((section) => (
                <SectionLink key={section.path} section={section} onNavigate={onNavigate} />
              ))}
            </div>
          );
        })}
      </div>
      <AccountMenu />
    </nav>
  );
}
