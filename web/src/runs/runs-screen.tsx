import { CircleCheck, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { Link, useSearchParams } from "wouter";

import { useHasRole } from "../api/me";
import { Page } from "../ui/page";
import { Pager } from "../ui/pager";
import { Empty, Loaded, Notice } from "../ui/states";
import { RUNS_IN_DOUBT_PATH, useDoubtCount } from "./doubts/count";
import { DoubtTable } from "./doubts/doubt-table";
import { type HistoryFilter, PAGES_MAX, useHistory } from "./history";
import { NoRunsYet } from "./recent-runs";
import { RunFilters } from "./run-filters";
import { RunTable } from "./run-table";
import { IN_DOUBT } from "./summary";

/** More than of other runs, since a page is settled at once. */
const DOUBTS_PER_PAGE = 200;

function filterIn(search: URLSearchParams): HistoryFilter {
  const read = (name: string): string | undefined => search.get(name) || undefined;
  return {
    kind: read("kind"),
    id: read("id"),
    status: read("status"),
    env: read("env"),
    parent: read("parent"),
  };
}

function DoubtNotice(): ReactNode {
  const count = useDoubtCount();
  if (!count) return null;
  return (
    <Notice tone="warn">
      {count.sentence}: Easel cannot know whether a write took place.{" "}
      <Link href={RUNS_IN_DOUBT_PATH}>Show runs in doubt</Link>
    </Notice>
  );
}

function NoMatch({ filter }: { filter: HistoryFilter }): ReactNode {
  const seesRecordings = useHasRole("creator");
  if (filter.status === IN_DOUBT) {
    return (
      <Empty icon={CircleCheck} title="No run is in doubt here">
        <p>A run is in doubt when Easel cannot know whether one of its writes took place.</p>
      </Empty>
    );
  }
  const aboutRoutes = seesRecordings
    ? "A route's requests are listed where its settings have recording on. In production it is off at first."
    : "Recordings of routes need the creator role.";
  return (
    <Empty icon={SearchX} title="No run matches">
      <p>{filter.kind === "route" ? aboutRoutes : "Try other filters."}</p>
    </Empty>
  );
}

export function RunsScreen(): ReactNode {
  const [search, setSearch] = useSearchParams();
  const filter = filterIn(search);
  const page = Math.min(Math.max(Number.parseInt(search.get("page") ?? "") || 1, 1), PAGES_MAX);
  const showsDoubts = filter.status === IN_DOUBT;
  const query = useHistory(filter, page, showsDoubts ? DOUBTS_PER_PAGE : undefined);
  const Table = useHasRole("creator") && showsDoubts ? DoubtTable : RunTable;

  function show(wanted: HistoryFilter, wantedPage = 1): void {
    const all = { ...wanted, page: wantedPage > 1 ? String(wantedPage) : "" };
    setSearch(Object.entries(all).filter(([, value]) => value));
  }

  const itemName = query.data?.items.find(({ target }) => target.id === filter.id)?.target.name;
  const empty = search.toString() === "" ? <NoRunsYet /> : <NoMatch filter={filter} />;
  return (
    <Page title="Runs" about="Runs of workflows and flows, and recorded requests to routes.">
      {!showsDoubts && <DoubtNotice />}
      <RunFilters filter={filter} itemName={itemName} onChange={show} />
      <Loaded query={query}>
        {({ items, hasNext }) => (
          <>
            {items.length > 0 ? <Table runs={items} /> : empty}
            {hasNext && page === PAGES_MAX && (
              <Notice tone="info">To find older runs, narrow the filters.</Notice>
            )}
            <Pager
              page={page}
              hasNext={hasNext && page < PAGES_MAX}
              onPage={(wanted) => show(filter, wanted)}
            />
          </>
        )}
      </Loaded>
    </Page>
  );
}
