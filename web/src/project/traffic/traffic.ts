import { keepPreviousData, useQuery, type UseQueryResult } from "@tanstack/react-query";

import { type ApiError, callTool } from "../../api/client";
import type { Results } from "../../api/results";
import { useSession } from "../../api/session";
import type { TrafficPoint } from "../../api/types";
import { useQueryValue } from "../list/use-query-value";

const REFRESH_INTERVAL_MS = 5000;
const DEFAULT_SPAN = "60";

/** The titles of the time spans, by their length in minutes. */
export const SPANS: Record<string, string> = {
  15: "Last 15 minutes",
  60: "Last hour",
  360: "Last 6 hours",
  1440: "Last 24 hours",
};

export type Figures = Omit<TrafficPoint, "at">;

export type Traffic = Results["get_route_traffic"] & { minutes: number };

/** The span in the address, as a key of SPANS. */
export function useSpan(): [string, (span: string) => void] {
  const [span, setSpan] = useQueryValue("minutes");
  return [
    Object.hasOwn(SPANS, span) ? span : DEFAULT_SPAN,
    (chosen) => setSpan(chosen === DEFAULT_SPAN ? "" : chosen),
  ];
}

/** The address of all routes' traffic or of one's, with the span kept. */
export function trafficPathOf(routeId?: string, span = DEFAULT_SPAN): string {
  const path = routeId ? `/traffic/${routeId}` : "/traffic";
  return span === DEFAULT_SPAN ? path : `${path}?minutes=${span}`;
}

/** Polls, since a request to a route raises no event. */
export function useTraffic(routeId?: string): UseQueryResult<Traffic, ApiError> {
  const projectId = useSession((session) => session.projectId);
  const minutes = Number(useSpan()[0]);
  const args = { routeId, minutes };
  return useQuery({
    queryKey: ["get_route_traffic", projectId, args],
    queryFn: async () => ({ ...(await callTool("get_route_traffic", args)), minutes }),
    placeholderData: keepPreviousData,
    refetchInterval: REFRESH_INTERVAL_MS,
  });
}
