import type { ReactNode } from "react";

import type { Block, Conflict } from "../model/canvas";
import type { Problem } from "../model/problems";
import { Notice } from "../ui/states";
import { ConflictCard, type ResolveConflict } from "./conflict-card";

interface NoticesProps {
  block: Block;
  problems: Problem[];
  conflicts: Conflict[];
  onResolveConflict: ResolveConflict;
}

/** Shows the conflicts and problems whose fields are not on screen. */
export function Notices({
  block,
  problems,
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
      {problems.map(({ severity, message }) => (
        <Notice key={message} tone={severity === "error" ? "bad" : "warn"}>
          {message}
        </Notice>
      ))}
    </>
  );
}
