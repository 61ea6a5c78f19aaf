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
import type { Extension } from "@codemirror/state";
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

/** What every editor has. Tab never indents, so that it always leads on to the next control. */
export function basics(): Extension {
  const nonce = document.querySelector<HTMLMetaElement>("meta[name=style-nonce]")?.content;
  return [
    EditorView.cspNonce.of(nonce ?? ""),
    EditorView.lineWrapping,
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
