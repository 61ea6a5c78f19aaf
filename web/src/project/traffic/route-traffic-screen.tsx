import "./traffic.css";

import { type ReactNode, useState } from "react";
import { Link } from "wouter";

import type { TrafficPoint } from "../../api/types";
import { canvasPathOf } from "../../model/naming";
import { Page } from "../../ui/page";
import { Loaded } from "../../ui/states";
import { useItem } from "../item";
import { Chart, type ChartKind } from "./chart";
import { NoTraffic } from "./no-traffic";
import { SpanChoice } from "./span-choice";
import { countText, latencyText, shareText } from "./format";
import { type Figures, type Traffic, trafficPathOf, useSpan, useTraffic } from "./traffic";

const CHARTS: ChartKind[] = [
  {
    title: "Requests a minute",
    shape: "bars",
    series: [{ title: "Requests", figure: "requests", colour: "accent" }],
    textOf: countText,
    topMin: 2,
  },
  {
    title: "Errors a minute",
    shape: "bars",
    series: [
      { title: "5xx", figure: "serverErrors", colour: "bad" },
      { title: "4xx", figure: "clientErrors", colour: "warn" },
    ],
    textOf: countText,
    topMin: 2,
  },
  {
    title: "Latency",
    shape: "lines",
    series: [
      { title: "Median", figure: "p50Ms", colour: "accent" },
      { title: "99th percentile", figure: "p99Ms", colour: "warn" },
    ],
    textOf: latencyText,
    topMin: 1,
  },
];

function Totals({ requests, clientErrors, serverErrors, p50Ms, p99Ms }: Figures): ReactNode {
  const withShare = (count: number): ReactNode => (
    <>
      {countText(count)} {count > 0 && <small>{shareText(count, requests)}</small>}
    </>
  );
  const totals = {
    Requests: countText(requests),
    "Client errors (4xx)": withShare(clientErrors),
    "Server errors (5xx)": withShare(serverErrors),
    Median: latencyText(p50Ms),
    "99th percentile": latencyText(p99Ms),
  };
  return (
    <dl className="traffic-totals">
      {Object.entries(totals).map(([name, total]) => (
        <div key={name} className="card">
          <dt>{name}</dt>
          <dd>{total}</dd>
        </div>
      ))}
    </dl>
  );
}

/** The charts share one chosen minute: the latest, until another is pointed at. */
function Charts({
  traffic,
  points = [],
}: {
  traffic: Traffic;
  points?: TrafficPoint[];
}): ReactNode {
  const [chosenAt, setChosenAt] = useState<string>();
  const chosen = points.find(({ at }) => at === chosenAt) ?? points.at(-1);
  if (!chosen) return null;
  return CHARTS.map((kind) => (
    <Chart
      key={kind.title}
      kind={kind}
      from={traffic.from}
      minutes={traffic.minutes}
      points={points}
      chosen={chosen}
      onChoose={(point) => setChosenAt(point?.at)}
    />
  ));
}

function RouteFigures({ traffic, id }: { traffic: Traffic; id: string }): ReactNode {
  const [route] = traffic.routes;
  const canvasPath = canvasPathOf({ kind: "route", id });
  if (!route?.requests) {
    return (
      <NoTraffic traffic={traffic}>
        <Link href={canvasPath} className="button">
          Open the canvas
        </Link>
      </NoTraffic>
    );
  }
  const failures = new URLSearchParams({ env: "production", type: "runtime", search: route.name });
  return (
    <>
      <Totals {...route} />
      <Charts traffic={traffic} points={route.points} />
      <p className="muted">
        Percentiles are estimates. <Link href={`/logs?${failures}`}>See why requests failed</Link>,
        or <Link href={canvasPath}>open the canvas</Link>.
      </p>
    </>
  );
}

export function RouteTrafficScreen({ id }: { id: string }): ReactNode {
  const [span] = useSpan();
  const query = useTraffic(id);
  const draft = useItem({ kind: "route", id }).data;
  const route = query.data?.routes[0] ?? draft;
  return (
    <Page
      title={route ? `Traffic of ${route.name}` : "Traffic"}
      about={route && `${route.method} ${route.path}`}
      actions={
        <>
          <Link href={trafficPathOf(undefined, span)} className="button">
            All routes
          </Link>
          <SpanChoice />
        </>
      }
    >
      <Loaded query={query}>{(traffic) => <RouteFigures traffic={traffic} id={id} />}</Loaded>
    </Page>
  );
}
