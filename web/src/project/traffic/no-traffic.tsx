import { ChartColumn } from "lucide-react";
import type { ReactNode } from "react";

import { Empty } from "../../ui/states";
import { useInstance } from "../instance";
import { SPANS, type Traffic } from "./traffic";

/** `children` suggests what to do next. */
export function NoTraffic(props: { traffic: Traffic; children: ReactNode }): ReactNode {
  const span = SPANS[props.traffic.minutes]?.toLowerCase();
  const address = useInstance()?.routesUrl;
  return (
    <div className="card">
      <Empty icon={ChartColumn} title={`No requests in the ${span}`}>
        <p>
          Requests to promoted routes on <code>{address}</code> appear here within seconds. Drafts
          and tests are not counted, and the figures start anew with the server.
        </p>
        {props.children}
      </Empty>
    </div>
  );
}
