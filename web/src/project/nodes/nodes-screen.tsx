import "./nodes-screen.css";

import { Crown, Server } from "lucide-react";
import type { ReactNode } from "react";

import { useCluster } from "../../api/nodes";
import type { ClusterNode } from "../../api/types";
import { Badge, Status } from "../../ui/badge";
import { Page } from "../../ui/page";
import { Empty, Loaded, Notice } from "../../ui/states";
import { Time } from "../../ui/time";
import { type Column, Table } from "../list/listing";

const POLL_MS = 2000;

function NameOf({ name, isLeader, isSelf }: ClusterNode): ReactNode {
  return (
    <span className="row node-badges">
      <span className="listing-name">{name}</span>
      {isLeader && (
        <Badge tone="info" icon={Crown}>
          Leader
        </Badge>
      )}
      {isSelf && <Badge>This node</Badge>}
    </span>
  );
}

function StateOf({ state, seenAt }: ClusterNode): ReactNode {
  return (
    <>
      <Status status={state} />
      {state === "lost" && (
        <span className="listing-about">
          Seen <Time at={seenAt} />
        </span>
      )}
    </>
  );
}

function LabelsOf({ labels }: ClusterNode): ReactNode {
  if (labels.length === 0) return <span className="muted">None</span>;
  return (
    <span className="row node-badges">
      {labels.map((label) => (
        <Badge key={label}>{label}</Badge>
      ))}
    </span>
  );
}

// The addresses are not links, since a browser may not reach the address that a node listens on.
function AddressesOf({ routesUrl, adminUrl }: ClusterNode): ReactNode {
  return (
    <dl className="node-addresses">
      <dt className="muted">Routes</dt>
      <dd className="mono">{routesUrl}</dd>
      <dt className="muted">Admin</dt>
      <dd className="mono">{adminUrl}</dd>
    </dl>
  );
}

const COLUMNS: Column<ClusterNode>[] = [
  { title: "Name", cell: NameOf },
  { title: "State", isNarrow: true, cell: StateOf },
  { title: "Labels", cell: LabelsOf },
  { title: "Runs in hand", isNarrow: true, cell: (node) => node.runs.toLocaleString() },
  { title: "Addresses", isNarrow: true, cell: AddressesOf },
  { title: "Version", isNarrow: true, cell: (node) => node.version },
  { title: "Started", isNarrow: true, cell: (node) => <Time at={node.startedAt} /> },
];

function SingleServer(): ReactNode {
  return (
    <div className="card">
      <Empty icon={Server} title="This is a single server">
        <p>
          With PostgreSQL and NATS, several servers can share the work and stand in for each other.
          The manual shows how, in <code>docs/cluster.md</code>.
        </p>
      </Empty>
    </div>
  );
}

export function NodesScreen(): ReactNode {
  const cluster = useCluster(POLL_MS);
  return (
    <Page title="Nodes" about="The servers of a cluster. Any of them serves routes and takes runs.">
      {cluster.isRefetchError && (
        <Notice tone="warn">This may be out of date. {cluster.error.message}</Notice>
      )}
      <Loaded query={cluster}>
        {({ isCluster, nodes }) =>
          isCluster ? (
            <Table noun="nodes" columns={COLUMNS} rows={nodes} nameOf={(node) => node.name} />
          ) : (
            <SingleServer />
          )
        }
      </Loaded>
    </Page>
  );
}
