import "./page.css";

import { type ReactNode, useEffect } from "react";

/** Names the browser's tab. */
export function useTitle(title: string): void {
  useEffect(() => {
    document.title = `${title} · Easel`;
  }, [title]);
}

interface PageProps {
  title: string;
  about?: string;
  actions?: ReactNode;
  children: ReactNode;
}

/** A screen that scrolls, as all do but those with a canvas. */
export function Page({ title, about, actions, children }: PageProps): ReactNode {
  useTitle(title);
  return (
    <div className="page stack">
      <header className="page-head">
        <div className="grow">
          <h1>{title}</h1>
          {about && <p className="muted">{about}</p>}
        </div>
        {actions}
      </header>
      {children}
    </div>
  );
}
