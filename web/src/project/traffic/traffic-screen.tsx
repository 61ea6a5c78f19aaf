import "./traffic.css";

import { CircleX, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";

import type { RouteTraffic } from "../../api/types";
import { Badge } from "../../ui/badge";
import { Page } from "../../ui/page";
import { Loaded } from "../../ui/states";
import { NoTraffic } from "./no-traffic";
import { barsPath, HEIGHT } from "./plot";
import { SpanChoice } from "./span-choice";
import { countText, latencyText } from "./format";
import { trafficPathOf, useSpan, useTraffic } from "./traffic";

const ERROR_LOOKS = {
  clientErrors: { tone: "warn", icon: TriangleAlert },
  serverErrors: { tone: "bad", icon: CircleX },
} as const;

function Sparkline({ counts = [] }: { counts?: number[] }): ReactNode {
  const samples = counts.map((value, step) => ({ step, value }));
  return (
    <svg
      className="traffic-sparkline"
      viewBox={`0 0 ${counts.length} ${HEIGHT}`}
      preserveAspectRatio="none"
      aria-hidden
    >
      <path d={barsPath(samples, Math.max(...counts))} />
    </svg>
  );
}

function Errors({ route, kind }: { route: RouteTraffic; kind: keyof typeof ERROR_LOOKS }) {
  if (route[kind] === 0) return <span className="muted">0</span>;
  return <Badge {...ERROR_LOOKS[kind]}>{countText(route[kind])}</Badge>;
}

function RouteRow({ route }: { route: RouteTraffic }): ReactNode {
  const [span] = useSpan();
  return (
    <tr>
      <td>
        <Link href={trafficPathOf(route.id, span)}>{route.name}</Link>
        <code className="muted">
          {route.method} {route.path}
        </code>
      </td>
      <td className="traffic-wide">
        <Sparkline counts={route.requestsPerStep} />
      </td>
      <td>{countText(route.requests)}</td>
      <td className="traffic-wide">
        <Errors route={route} kind="clientErrors" />
      </td>
      <td>
        <Errors route={route} kind="serverErrors" />
      </td>
      <td className="traffic-wide">{latencyText(route.p50Ms)}</td>
      <td className="traffic-wide">{latencyText(route.p99Ms)}</td>
    </tr>
  );
}

function RouteTable({ routes }: { routes: RouteTraffic[] }): ReactNode {
  return (
    <div className="table traffic-table">
      <table aria-label="Traffic by route">
        <thead>
          <tr>
            <th>Route</th>
            <th className="traffic-wide">Over time</th>
            <th>Requests</th>
            <th className="traffic-wide">4xx</th>
            <th>5xx</th>
            <th className="traffic-wide">Median</th>
            <th className="traffic-wide">99th percentile</th>
          </tr>
        </thead>
        <tbody>
          {routes.map((route) => (
            <RouteRow key={route.id} route={route} />
          ))}
        </tbody>
      </table>
    </div>
  );
}

export function TrafficScreen(): ReactNode {
  return (
    <Page
      title="Traffic"
      about="Requests to production's routes, the busiest first."
      actions={<SpanChoice />}
    >
      <Loaded query={useTraffic()}>
        {(traffic) =>
          traffic.routes.length > 0 ? (
            <RouteTable routes={traffic.routes} />
          ) : (
            <NoTraffic traffic={traffic}>
              <Link href="/routes" className="button">
                See the routes
              </Link>
            </NoTraffic>
          )
        }
      </Loaded>
    </Page>
  );
}
