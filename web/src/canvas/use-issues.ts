import { useMemo } from "react";

import type { Issue } from "../api/types";
import { useDocument } from "./editor";

/** Each block's issues, led by the server's reason if it refuses to save the block. */
export function useIssues(): ReadonlyMap<string, Issue[]> {
  const found = useDocument((state) => state.issues);
  const refused = useDocument(({ saving }) => (saving.status === "refused" ? saving.issues : null));
  return useMemo(() => {
    const byBlock = new Map<string, Issue[]>();
    for (const issue of [...(refused ?? []), ...found]) {
      byBlock.set(issue.block, [...(byBlock.get(issue.block) ?? []), issue]);
    }
    return byBlock;
  }, [found, refused]);
}
