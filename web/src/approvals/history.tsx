import { History as HistoryIcon } from "lucide-react";
import { type ReactNode, useState } from "react";

import { EVERY_PROJECT } from "../api/client";
import { useTool } from "../api/queries";
import { Select } from "../ui/options";
import { Pager } from "../ui/pager";
import { Empty, Loaded } from "../ui/states";
import { ApprovalCard } from "./approval-card";

const OUTCOMES = {
  settled: "Every outcome",
  approved: "Approved",
  rejected: "Rejected",
  expired: "Expired",
  lapsed: "Lapsed",
};

export function History(): ReactNode {
  const [filter, setFilter] = useState({ status: "settled", page: 1 });
  const query = useTool("list_approvals", { ...EVERY_PROJECT, ...filter });
  return (
    <>
      <Select
        label="Outcome"
        className="approvals-filter"
        titles={OUTCOMES}
        value={filter.status}
        onChoose={(status) => setFilter({ status, page: 1 })}
      />
      <Loaded query={query}>
        {({ items, hasNext }) => (
          <>
            {items.length === 0 && (
              <Empty icon={HistoryIcon} title="No decisions here">
                <p>Each decision is kept, with who made it, how and when.</p>
              </Empty>
            )}
            {items.map((approval) => (
              <ApprovalCard key={approval.id} approval={approval} isFolded />
            ))}
            <Pager
              page={filter.page}
              hasNext={hasNext}
              onPage={(page) => setFilter({ ...filter, page })}
            />
          </>
        )}
      </Loaded>
    </>
  );
}
