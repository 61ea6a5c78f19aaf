import "./sticky-note.css";

import { type NodeProps, NodeResizer, type ResizeParams } from "@xyflow/react";
import { memo, type ReactNode, useCallback, useContext } from "react";

import { AuthorMark } from "./block-card";
import type { BlockNode } from "./elements";
import { Actions, OpenNote } from "./graph-actions";
import { MarkLabel } from "./marks";

const SIDE_MIN = 64;
const NOTE_COLOURS = ["yellow", "green", "blue", "red"];

function focusAtEnd(field: HTMLTextAreaElement | null): void {
  field?.focus({ preventScroll: true });
  field?.setSelectionRange(field.value.length, field.value.length);
}

function Note({ id, data, selected }: NodeProps<BlockNode>): ReactNode {
  const actions = useContext(Actions);
  const isOpen = useContext(OpenNote) === id;
  const { key, data: fields } = data.block;
  const text = typeof fields.notes === "string" ? fields.notes : "";
  const colour = String(fields.color ?? "yellow");
  // A new function would end the resizing that is under way.
  const resize = useCallback(
    (_: unknown, frame: ResizeParams) => actions?.resize(key, frame),
    [actions, key],
  );

  return (
    <div className="note" data-colour={colour}>
      {isOpen && actions ? (
        <textarea
          ref={focusAtEnd}
          className="nodrag nowheel nopan"
          aria-label="Note"
          defaultValue={text}
          onChange={(event) => actions.write(key, { notes: event.target.value })}
          onBlur={actions.closeNote}
        />
      ) : (
        <p className={text ? undefined : "muted"}>{text || (actions && "Double-click to write")}</p>
      )}
      <AuthorMark author={data.author} hasConflict={data.hasConflict} />
      {data.mark && <MarkLabel mark={data.mark} className="block-step" />}
      {selected && actions && (
        <>
          <NodeResizer minWidth={SIDE_MIN} minHeight={SIDE_MIN} onResizeEnd={resize} />
          <div className="note-colours nodrag" role="group" aria-label="Colour">
            {NOTE_COLOURS.map((color) => (
              <button
                key={color}
                type="button"
                aria-label={color}
                aria-pressed={color === colour}
                data-colour={color}
                onClick={() => actions.write(key, { color })}
              />
            ))}
          </div>
        </>
      )}
    </div>
  );
}

export const StickyNote = memo(Note);
