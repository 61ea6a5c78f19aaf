import "./sticky-note.css";

import { type NodeProps, NodeResizer, type ResizeParams } from "@xyflow/react";
import { memo, type ReactNode, useCallback, useContext, useLayoutEffect, useRef } from "react";

import { AuthorMark } from "./block-card";
import type { BlockNode } from "./elements";
import { Actions, OpenNote } from "./graph-actions";
import { MarkLabel } from "./marks";

const SIDE_MIN = 64;
const NOTE_COLOURS = ["yellow", "green", "blue", "red"];

interface NoteFieldProps {
  text: string;
  onText: (text: string) => void;
  onBlur: () => void;
}

// It is not a controlled field, since React Flow passes the text on late and the caret would jump.
function NoteField({ text, onText, onBlur }: NoteFieldProps): ReactNode {
  const field = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => field.current?.focus({ preventScroll: true }), []);
  useLayoutEffect(() => {
    if (field.current && field.current.value !== text) field.current.value = text;
  }, [text]);
  return (
    <textarea
      ref={field}
      className="nodrag nowheel nopan"
      aria-label="Note"
      onChange={(event) => onText(event.target.value)}
      onBlur={onBlur}
    />
  );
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
        <NoteField
          text={text}
          onText={(notes) => actions.write(key, { notes })}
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
