// Merges the server's lists of runs and of recordings into one, newest first.

import { keepPreviousData, useQuery, type UseQueryResult } from "@tanstack/react-query";

import { type ApiError, EVERY_PROJECT, type ToolCaller, toolCaller } from "../api/client";
import { useHasRole } from "../api/me";
import { type ListPage, type ListTool, pageOf, type RowOf } from "../api/pages";
import { useSession } from "../api/session";
import { IN_DOUBT, summariseRecording, summariseRun, type Summary } from "./summary";

/** Pages are limited, since finding one means reading all the pages before it. */
export const PAGES_MAX = 40;
const ROWS_PER_PAGE = 50;

/** An empty member filters nothing. Without `id`, any `kind` other than route matches all runs. */
export interface HistoryFilter {
  kind?: string;
  id?: string;
  status?: string;
  env?: string;
  /** The id of the run that started them. */
  parent?: string;
}

type HistoryPage = ListPage<Summary>;

const OUTCOMES: Record<string, string> = { succeeded: "success", failed: "failure" };

async function* rowsOf<Name extends ListTool>(
  callTool: ToolCaller,
  tool: Name,
  args: object,
  summarise: (row: RowOf<Name>) => Summary,
): AsyncGenerator<Summary, undefined> {
  // A row can appear on two pages if new rows arrive between the two calls.
  const seen = new Set<string>();
  for (let page = 1; ; page++) {
    const read = pageOf<Name>(await callTool(tool, { ...args, page }));
    const unseen = read.items.map(summarise).filter(({ id }) => !seen.has(id));
    for (const { id } of unseen) seen.add(id);
    yield* unseen;
    if (!read.hasNext) return undefined;
  }
}

type Rows = AsyncIterator<Summary, undefined>;

async function newestOf(count: number, runs?: Rows, recordings?: Rows): Promise<Summary[]> {
  const next = async (rows?: Rows): Promise<Summary | undefined> => (await rows?.next())?.value;
  const merged: Summary[] = [];
  let [run, recording] = await Promise.all([next(runs), next(recordings)]);
  while (merged.length < count) {
    if (run && (!recording || run.at >= recording.at)) {
      merged.push(run);
      run = await next(runs);
    } else if (recording) {
      merged.push(recording);
      recording = await next(recordings);
    } else {
      break;
    }
  }
  return merged;
}

export function useHistory(
  filter: HistoryFilter,
  page: number,
  rowsPerPage = ROWS_PER_PAGE,
): UseQueryResult<HistoryPage, ApiError> {
  const { kind, id, status, env, parent } = filter;
  const projectId = useSession((session) => session.projectId);
  const outcome = status && OUTCOMES[status];
  const hasRuns = kind !== "route";
  const hasRecordings =
    useHasRole("creator") &&
    !parent &&
    (!kind || kind === "route") &&
    (!status || Boolean(outcome));

  async function read(): Promise<HistoryPage> {
    const callTool = toolCaller();
    const target = id && kind ? { kind, id } : undefined;
    const wanted = {
      target,
      env,
      ...(status === IN_DOUBT ? { inDoubt: true } : { status }),
      ...(parent && { ...EVERY_PROJECT, parentRunId: parent }),
    };
    const runs = rowsOf(callTool, "list_runs", wanted, summariseRun);
    const requests = { targetId: id, outcome, env, source: "live" };
    const recorded = rowsOf(callTool, "list_recordings", requests, summariseRecording);
    const end = page * rowsPerPage;
    const rows = await newestOf(
      end + 1,
      hasRuns ? runs : undefined,
      hasRecordings ? recorded : undefined,
    );
    return { items: rows.slice(end - rowsPerPage, end), hasNext: rows.length > end };
  }

  return useQuery<HistoryPage, ApiError>({
    queryKey: ["run_history", projectId, filter, page, rowsPerPage, hasRecordings],
    queryFn: read,
    placeholderData: keepPreviousData,
  });
}
