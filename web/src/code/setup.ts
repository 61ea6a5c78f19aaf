import {
  acceptCompletion,
  autocompletion,
  closeBrackets,
  closeBracketsKeymap,
} from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { javascriptLanguage } from "@codemirror/lang-javascript";
import { jsonLanguage } from "@codemirror/lang-json";
import { StandardSQL } from "@codemirror/lang-sql";
import { bracketMatching, indentOnInput, syntaxHighlighting } from "@codemirror/language";
import type { Extension, Transaction } from "@codemirror/state";
import { dropCursor, EditorView, keymap } from "@codemirror/view";
import { tagHighlighter, tags } from "@lezer/highlight";

export type Language = "javascript" | "json" | "sql" | "text";

const highlighter = tagHighlighter([
  { tag: tags.keyword, class: "code-keyword" },
  { tag: [tags.string, tags.regexp], class: "code-string" },
  { tag: [tags.number, tags.bool, tags.null], class: "code-number" },
  { tag: [tags.propertyName, tags.typeName], class: "code-property" },
  { tag: [tags.comment, tags.labelName], class: "code-comment" },
]);

const brackets = [bracketMatching(), closeBrackets(), indentOnInput()];

export const LANGUAGES: Record<Language, Extension> = {
  javascript: [javascriptLanguage, brackets],
  json: [jsonLanguage, brackets],
  sql: [StandardSQL.language, brackets],
  text: [],
};

/**
 * Handles typing over a selection. Left to itself, Chromium would copy the old text's colour into a
 * style attribute, which the content security policy forbids.
 */
function typeOverSelection(event: InputEvent, view: EditorView): boolean {
  const { inputType, data } = event;
  // The event has no target ranges, since the editor takes only plain text.
  const selection = document.getSelection();
  if (inputType !== "insertText" || !data || view.state.readOnly) return false;
  if (!selection || selection.isCollapsed) return false;

  const range = selection.getRangeAt(0);
  const from = view.posAtDOM(range.startContainer, range.startOffset);
  const to = view.posAtDOM(range.endContainer, range.endOffset);
  const { main } = view.state.selection;
  // The page may hold only the lines that are in view, and so only a part of the selection.
  if (main.from > from || main.to < to) view.dispatch({ selection: { anchor: from, head: to } });

  const { state } = view;
  const typing = (): Transaction =>
    state.update(state.replaceSelection(data), { userEvent: "input.type", scrollIntoView: true });
  const { from: start, to: end } = state.selection.main;
  const isHandled = state
    .facet(EditorView.inputHandler)
    .some((handle) => handle(view, start, end, data, typing));
  if (!isHandled) view.dispatch(typing());
  return true;
}

/** The extensions of every editor. Tab never indents, so that it always moves the focus. */
export function basics(): Extension {
  const nonce = document.querySelector<HTMLMetaElement>("meta[name=style-nonce]")?.content;
  return [
    EditorView.cspNonce.of(nonce ?? ""),
    EditorView.lineWrapping,
    EditorView.domEventHandlers({ beforeinput: typeOverSelection }),
    history(),
    dropCursor(),
    syntaxHighlighting(highlighter),
    autocompletion({ icons: false }),
    keymap.of([
      { key: "Tab", run: acceptCompletion },
      ...closeBracketsKeymap,
      // Mod-Enter is left to the screen, which runs or submits on it.
      ...defaultKeymap.filter(({ key }) => key !== "Mod-Enter"),
      ...historyKeymap,
    ]),
  ];
}
