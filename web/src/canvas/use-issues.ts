import { useMemo } from "react";

import type { Issue } from "../api/types";
import { findBlock } from "../model/canvas";
import { declarationOf } from "../model/catalog";
import { groupBy } from "../model/group-by";
import { textWithSubject } from "../model/problems";
import { type Editor, useDocument } from "./editor";

/** An issue in the words of its block's form. */
export function issueText({ document }: Editor, issue: Issue): string {
  const type = findBlock(document.canvas, issue.block)?.type ?? "";
  return textWithSubject(issue, declarationOf(document.declarations, type));
}

/** Each block's issues, led by the server's reason if it refuses to save the block. */
export function useIssues(): ReadonlyMap<string, Issue[]> {
  const found = useDocument((state) => state.issues);
  const refused = useDocument(({ saving }) => (saving.status === "refused" ? saving.issues : null));
  return useMemo(
    () => groupBy([...(refused ?? []), ...found], ({ block }) => block),
    [found, refused],
  );
}
