import { type ChangeSpec, Transaction } from "@codemirror/state";
import type { EditorView } from "@codemirror/view";

/** One change that turns `old` into `wanted`, without the ends that they share. */
function minimalChange(old: string, wanted: string, offset: number): ChangeSpec {
  const shorter = Math.min(old.length, wanted.length);
  let head = 0;
  while (head < shorter && old[head] === wanted[head]) head++;
  let tail = 0;
  while (tail < shorter - head && old.at(-1 - tail) === wanted.at(-1 - tail)) tail++;
  return {
    from: offset + head,
    to: offset + old.length - tail,
    insert: wanted.slice(head, wanted.length - tail),
  };
}

/** Replaces the text with one that was changed elsewhere, and keeps the caret at the same words. */
export function applyExternalText(view: EditorView, text: string): void {
  const { doc, selection } = view.state;
  const old = doc.toString();
  const wanted = view.state.toText(text).toString();
  if (old === wanted) return;

  // If the caret's line is unchanged, the text above and below it is replaced separately, so that
  // the caret does not move.
  const line = doc.lineAt(selection.main.head);
  const lineStart = line.text.trim() ? `\n${wanted}\n`.indexOf(`\n${line.text}\n`) : -1;
  const isUnique = lineStart >= 0 && wanted.indexOf(line.text) === wanted.lastIndexOf(line.text);
  const changes = isUnique
    ? [
        minimalChange(old.slice(0, line.from), wanted.slice(0, lineStart), 0),
        minimalChange(old.slice(line.to), wanted.slice(lineStart + line.length), line.to),
      ]
    : [minimalChange(old, wanted, 0)];
  const caret = lineStart + selection.main.head - line.from;
  view.dispatch({
    changes,
    selection: isUnique && selection.main.empty ? { anchor: caret } : undefined,
    annotations: [Transaction.remote.of(true), Transaction.addToHistory.of(false)],
  });
}
