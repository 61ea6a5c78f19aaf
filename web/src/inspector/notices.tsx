import type { ReactNode } from "react";

import type { Block, Clash } from "../model/canvas";
import type { Problem } from "../model/problems";
import { Notice } from "../ui/states";
import { ClashCard, type ResolveClash } from "./clash-card";

interface NoticesProps {
  block: Block;
  problems: Problem[];
  clashes: Clash[];
  onResolveClash: ResolveClash;
}

/** The clashes and problems that have no field on screen to sit at. */
export function Notices({ block, problems, clashes, onResolveClash }: NoticesProps): ReactNode {
  return (
    <>
      {clashes.map((clash) => (
        <ClashCard
          key={clash.field}
          clash={clash}
          label={clash.field}
          mine={block.data[clash.field]}
          onResolve={onResolveClash}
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
