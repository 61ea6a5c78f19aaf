import "./layout.css";

import { MenuIcon, X } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { Link, useLocation } from "wouter";

import { IconButton } from "../ui/button";
import { ErrorBoundary } from "./error-boundary";
import { ApprovalsShortcut, Navigation } from "./navigation";

const HAS_A_CANVAS = /^\/(canvas|runs)\/./;

/** The navigation beside the screen: a column, a rail next to a canvas, and a drawer on a phone. */
export function Layout({ children }: { children: ReactNode }): ReactNode {
  const [path] = useLocation();
  const main = useRef<HTMLElement>(null);
  const [isDrawerOpen, setDrawerOpen] = useState(false);
  const closeDrawer = (): void => setDrawerOpen(false);

  return (
    <div className="shell" data-rail={HAS_A_CANVAS.test(path)} data-drawer={isDrawerOpen}>
      <button type="button" className="button shell-skip" onClick={() => main.current?.focus()}>
        Skip the navigation
      </button>
      <header className="shell-bar">
        <IconButton
          label="Menu"
          icon={isDrawerOpen ? X : MenuIcon}
          aria-expanded={isDrawerOpen}
          onClick={() => setDrawerOpen(!isDrawerOpen)}
        />
        <Link href="/" className="shell-brand grow" onClick={closeDrawer}>
          <img src="/assets/icon.svg" alt="" width={24} height={24} />
          Easel
        </Link>
        <ApprovalsShortcut onNavigate={closeDrawer} />
      </header>
      <Navigation onNavigate={closeDrawer} />
      <main key={path} ref={main} className="shell-main" tabIndex={-1}>
        <ErrorBoundary>{children}</ErrorBoundary>
      </main>
    </div>
  );
}
