import { type ReactNode, useState } from "react";

import type { ItemRef } from "../api/types";
import { Tabs } from "../ui/tabs";
import { ChangeList } from "./change-list";
import { DiffCanvas, type DiffCanvasProps } from "./diff-canvas";

const VIEWS = ["List", "On the canvas"] as const;

interface DiffViewProps extends Omit<DiffCanvasProps, "target"> {
  /** Absent once the item is deleted. */
  item: ItemRef | undefined;
}

/** A diff as a list and, where the item has a canvas, drawn on that. */
export function DiffView({ item, ...diff }: DiffViewProps): ReactNode {
  const [view, setView] = useState<(typeof VIEWS)[number]>("List");
  const list = <ChangeList changes={diff.changes} />;
  if (!item || item.kind === "middleware") return list;
  return (
    <div className="stack">
      <Tabs label="View of the changes" tabs={VIEWS} chosen={view} onChoose={setView} />
      {view === "List" ? list : <DiffCanvas target={{ kind: item.kind, id: item.id }} {...diff} />}
    </div>
  );
}
