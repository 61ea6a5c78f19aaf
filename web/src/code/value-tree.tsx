import "./value-view.css";

import { ChevronDown, ChevronRight } from "lucide-react";
import { type DragEvent, type KeyboardEvent, type ReactNode, useMemo, useState } from "react";

import type { Json } from "../api/json";
import {
  MEMBERS_PER_PAGE,
  type Row,
  rowId,
  rowsOf,
  type Expanded,
  initiallyExpanded,
  type ValuePath,
} from "./value-rows";
import { ValueText } from "./value-text";

const INDENT_PX = 12;
const INITIAL_CHARS = 400;
const INITIAL_CHARS_WHEN_PICKING = 120;

/** Makes the parts of a value things to drag, or to choose with Enter or a double click. */
export interface Picking {
  rootName: string;
  onPick: (path: ValuePath) => void;
  onDragStart: (path: ValuePath, event: DragEvent) => void;
}

interface ValueTreeProps {
  label: string;
  value: Json;
  picking?: Picking;
}

function levelOf({ path, hiddenCount }: Row): number {
  return path.length + (hiddenCount ? 1 : 0);
}

export function ValueTree({ label, value, picking }: ValueTreeProps): ReactNode {
  const atFirst = useMemo(() => initiallyExpanded(value), [value]);
  const [chosen, setChosen] = useState<Expanded>(new Map());
  const [focusedId, setFocusedId] = useState<string>();
  const expanded = new Map([...atFirst, ...chosen]);
  const allRows = rowsOf(value, expanded);
  const showsRoot = picking !== undefined || allRows.length === 1;
  const rows = showsRoot ? allRows : allRows.slice(1);
  const tabStop = rows.find(({ id }) => id === focusedId) ?? rows[0];

  function toggle({ path, isOpen, hiddenCount }: Row): void {
    if (isOpen === undefined && !hiddenCount) return;
    const id = rowId(path);
    const count = isOpen ? 0 : (expanded.get(id) ?? 0) + MEMBERS_PER_PAGE;
    setChosen(new Map(chosen).set(id, count));
  }

  function onKeyDown(event: KeyboardEvent<HTMLElement>, row: Row, index: number): void {
    const tree = event.currentTarget.parentElement;
    if (event.target !== event.currentTarget || !tree) return;
    const focus = (at: number): void => (tree.children[at] as HTMLElement | undefined)?.focus();
    const parent = rows.findLastIndex((other, at) => at < index && levelOf(other) < levelOf(row));
    const activate = (): void => {
      // The "Show more" row disappears once all is shown, and would take the focus with it.
      if (row.hiddenCount) focus(index - 1);
      toggle(row);
    };
    const actions: Record<string, () => void> = {
      ArrowDown: () => focus(index + 1),
      ArrowUp: () => focus(index - 1),
      Home: () => focus(0),
      End: () => focus(rows.length - 1),
      ArrowRight: () => (row.isOpen === false ? toggle(row) : focus(index + 1)),
      ArrowLeft: () => (row.isOpen ? toggle(row) : focus(parent)),
      Enter: () => (picking && !row.hiddenCount ? picking.onPick(row.path) : activate()),
      " ": activate,
    };
    const action = actions[event.key];
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    action();
  }

  return (
    <div className="value-tree" role="tree" aria-label={label}>
      {rows.map((row, index) => {
        const { id, path, isOpen, hiddenCount } = row;
        const level = levelOf(row) - (showsRoot ? 0 : 1);
        const name = path.at(-1) ?? picking?.rootName;
        const isPickable = picking !== undefined && !hiddenCount;
        return (
          <div
            key={id}
            className="value-row"
            role="treeitem"
            aria-level={level + 1}
            aria-expanded={isOpen}
            tabIndex={row === tabStop ? 0 : -1}
            style={{ paddingLeft: level * INDENT_PX }}
            draggable={isPickable}
            onDragStart={(event) => picking?.onDragStart(path, event)}
            onDoubleClick={() => isPickable && picking.onPick(path)}
            onClick={() => toggle(row)}
            onFocus={() => setFocusedId(id)}
            onKeyDown={(event) => onKeyDown(event, row, index)}
          >
            <span className="value-fold">
              {isOpen !== undefined && (isOpen ? <ChevronDown /> : <ChevronRight />)}
            </span>
            {hiddenCount ? (
              <span className="value-more">Show more ({hiddenCount.toLocaleString()} left)</span>
            ) : (
              <span className="grow">
                {name !== undefined && `${name}: `}
                <ValueText
                  value={row.value}
                  initialChars={picking ? INITIAL_CHARS_WHEN_PICKING : INITIAL_CHARS}
                />
              </span>
            )}
          </div>
        );
      })}
    </div>
  );
}
