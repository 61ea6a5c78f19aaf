import "./approval.css";

import type { ReactNode } from "react";
import { useSearchParams } from "wouter";

import { Page } from "../ui/page";
import { Loaded } from "../ui/states";
import { Tabs } from "../ui/tabs";
import { History } from "./history";
import { Inbox } from "./inbox";
import { usePending } from "./pending";

export function ApprovalsScreen(): ReactNode {
  const [search, setSearch] = useSearchParams();
  const tab = search.get("show") === "history" ? "History" : "Waiting";
  const query = usePending();
  return (
    <Page title="Approvals" about="Gates in runs, and changes to production that need a person.">
      <div className="approvals stack">
        <Tabs
          label="Approvals"
          tabs={["Waiting", "History"]}
          chosen={tab}
          onChoose={(chosen) => setSearch(chosen === "History" ? { show: "history" } : {})}
        />
        {tab === "History" ? (
          <History />
        ) : (
          <Loaded query={query}>{(pending) => <Inbox pending={pending} />}</Loaded>
        )}
      </div>
    </Page>
  );
}
