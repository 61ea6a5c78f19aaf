import { type DOMAttributes, type MouseEvent, useRef } from "react";

import { blockWithId, openAtCode } from "../actions/selecting";
import type { Editor } from "../editor";
import { nodeIdAt } from "./handlers";

/**
 * Returns handlers that open the block under a double click's first click. They go on the whole
 * screen, because that click opens the inspector, and the second may land on it.
 */
export function useDoubleClick(editor: Editor): DOMAttributes<HTMLElement> {
  const firstId = useRef<string>(undefined);

  function swallowSecond(event: MouseEvent): void {
    if (event.detail !== 2 || !firstId.current) return;
    event.preventDefault();
    event.stopPropagation();
  }

  return {
    onMouseDownCapture: (event) => {
      const { detail, target } = event;
      const isControl = target instanceof Element && target.closest(".nodrag") !== null;
      if (detail === 1) firstId.current = isControl ? undefined : nodeIdAt(target);
      swallowSecond(event);
    },
    onClickCapture: swallowSecond,
    onDoubleClickCapture: () => {
      const block = firstId.current && blockWithId(editor, firstId.current);
      if (block) openAtCode(editor, block);
    },
  };
}
