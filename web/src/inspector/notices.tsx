import type { ReactNode } from "react";

import type { BlockDeclaration, Issue } from "../api/types";
import type { Block, Conflict } from "../model/canvas";
import { textWithSubject } from "../model/problems";
import { Notice } from "../ui/states";
import { ConflictCard, type ResolveConflict } from "./conflict-card";

interface NoticesProps {
  block: Block;
  problems: Issue[];
  /** If it is given, fields go by their labels. */
  labelledBy?: BlockDeclaration;
  conflicts: Conflict[];
  onResolveConflict: ResolveConflict;
}

/** Shows the conflicts and problems whose fields are not on screen. */
export function Notices({
  block,
  problems,
  labelledBy,
  conflicts,
  onResolveConflict,
}: NoticesProps): ReactNode {
  return (
    <>
      {conflicts.map((conflict) => (
        <ConflictCard
          key={conflict.field}
          conflict={conflict}
          label={conflict.field}
          mine={block.data[conflict.field]}
          onResolve={onResolveConflict}
        />
      ))}
      {problems.map((issue, index) => (
        <Notice key={index} tone={issue.severity === "error" ? "bad" : "warn"}>
          {textWithSubject(issue, labelledBy)}
        </Notice>
      ))}
    </>
  );
}
