import "./states.css";

import type { UseQueryResult } from "@tanstack/react-query";
import { CircleAlert, Info, LoaderCircle, type LucideIcon, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";

import { Button } from "./button";

interface EmptyProps {
  icon: LucideIcon;
  title: string;
  /** The next step. */
  children?: ReactNode;
}

export function Empty({ icon: Icon, title, children }: EmptyProps): ReactNode {
  return (
    <div className="state">
      <span className="state-icon">
        <Icon />
      </span>
      <strong>{title}</strong>
      {children}
    </div>
  );
}

export function Loading(): ReactNode {
  return (
    <div className="state state-loading" role="status">
      <LoaderCircle className="spinning" />
      Loading…
    </div>
  );
}

const NOTICE_ICONS = { info: Info, warn: TriangleAlert, bad: CircleAlert };

interface NoticeProps {
  tone: keyof typeof NOTICE_ICONS;
  children: ReactNode;
}

export function Notice({ tone, children }: NoticeProps): ReactNode {
  const Icon = NOTICE_ICONS[tone];
  return (
    <div className={`notice tone-${tone}`} role={tone === "bad" ? "alert" : "status"}>
      <Icon />
      <div className="grow">{children}</div>
    </div>
  );
}

/** Shows a query's loading state or its error, in place of its data. */
export function QueryFallback({ query }: { query: UseQueryResult<unknown, Error> }): ReactNode {
  if (!query.error) return <Loading />;
  return (
    <Empty icon={CircleAlert} title="This could not be loaded">
      <p role="alert">{query.error.message}</p>
      <Button onClick={() => void query.refetch()}>Try again</Button>
    </Empty>
  );
}

interface LoadedProps<Data> {
  query: UseQueryResult<Data, Error>;
  children: (data: Data) => ReactNode;
}

/** Shows a query's data, and keeps showing it while the server is away. */
export function Loaded<Data>({ query, children }: LoadedProps<Data>): ReactNode {
  return query.data === undefined ? <QueryFallback query={query} /> : children(query.data);
}
