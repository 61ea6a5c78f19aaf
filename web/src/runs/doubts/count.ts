import { useTool } from "../../api/queries";
import { counted } from "../../ui/counted";
import { IN_DOUBT } from "../summary";

export const RUNS_IN_DOUBT_PATH = `/runs?status=${IN_DOUBT}`;

export interface DoubtCount {
  /** As in "3", or "50+" if there is more than one page of them. */
  figure: string;
  /** As in "3 runs are in doubt". */
  sentence: string;
}

/** How many of the project's runs wait to be settled. Undefined if none does. */
export function useDoubtCount(): DoubtCount | undefined {
  const page = useTool("list_runs", { inDoubt: true }).data;
  const count = page?.items.length;
  if (!count) return undefined;
  const runs = `${page.hasNext ? "More than " : ""}${counted(count, "run")}`;
  return {
    figure: `${count}${page.hasNext ? "+" : ""}`,
    sentence: `${runs} ${count === 1 ? "is" : "are"} in doubt`,
  };
}
