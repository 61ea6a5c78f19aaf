import { Check, Link2 } from "lucide-react";
import type { ReactNode } from "react";

import { Badge } from "../../ui/badge";
import type { Column } from "./listing";

function Presence({ isSet }: { isSet: boolean }): ReactNode {
  if (!isSet) return <Badge>Not set</Badge>;
  return (
    <Badge tone="good" icon={Check}>
      Set
    </Badge>
  );
}

const SYNCED = (
  <Badge tone="warn" icon={Link2}>
    Production's
  </Badge>
);

/** Returns columns that show whether each environment has its value or its settings. */
export function presenceColumns<Row extends { syncDev: boolean }>(
  inDevelopment: keyof Row,
  inProduction: keyof Row,
): Column<Row>[] {
  return [
    {
      title: "Development",
      isNarrow: true,
      cell: (row) => (row.syncDev ? SYNCED : <Presence isSet={row[inDevelopment] === true} />),
    },
    {
      title: "Production",
      isNarrow: true,
      cell: (row) => <Presence isSet={row[inProduction] === true} />,
    },
  ];
}
