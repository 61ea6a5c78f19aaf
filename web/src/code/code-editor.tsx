import "./code-editor.css";

import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import {
  Compartment,
  EditorState,
  type Extension,
  type Text,
  Transaction,
} from "@codemirror/state";
import { EditorView, lineNumbers, placeholder as showPlaceholder } from "@codemirror/view";
import {
  type CSSProperties,
  type ReactNode,
  type RefObject,
  useEffect,
  useEffectEvent,
  useLayoutEffect,
  useRef,
} from "react";

import type { ControlProps } from "../ui/field";
import { applyExternalText } from "./external-text";
import { basics, type Language, LANGUAGES } from "./setup";

export interface LineMark {
  /** Lines count from 1. */
  line: number;
  severity: "error" | "warning";
  message: string;
}

interface CodeEditorProps {
  label: string;
  language: Language;
  value: string;
  /** Without it the text is read-only. */
  onChange?: (text: string) => void;
  minLines?: number;
  placeholder?: string;
  control?: ControlProps;
  /** It looks like a text field, and has no line numbers. */
  isInline?: boolean;
  marks?: LineMark[];
  /** Extra CodeMirror extensions, such as completions. Pass the same object on each render. */
  extension?: Extension;
  viewRef?: RefObject<EditorView | null>;
  /** Buttons inside the frame, after the text. */
  children?: ReactNode;
}

const settings = new Compartment();

function diagnosticOf({ line, severity, message }: LineMark, doc: Text): Diagnostic {
  const { from, to, text } = doc.line(Math.max(1, Math.min(line, doc.lines)));
  return { from: from + text.length - text.trimStart().length, to, severity, message };
}

export function CodeEditor(props: CodeEditorProps): ReactNode {
  const { label, language, value, onChange, minLines = 1, placeholder, control } = props;
  const { isInline = false, marks = [], extension, children } = props;
  const host = useRef<HTMLDivElement>(null);
  const ownView = useRef<EditorView>(null);
  const view = props.viewRef ?? ownView;
  const isReadOnly = !onChange;
  const { id, "aria-describedby": describedBy, "aria-invalid": isInvalid } = control ?? {};

  const report = useEffectEvent((text: string) => onChange?.(text));
  const firstText = useEffectEvent(() => value);
  useLayoutEffect(() => {
    const reportTyping = EditorView.updateListener.of(({ docChanged, transactions, state }) => {
      const isOutside = transactions.some((change) => change.annotation(Transaction.remote));
      if (docChanged && !isOutside) report(state.doc.toString());
    });
    const editor = new EditorView({
      parent: host.current ?? undefined,
      doc: firstText(),
      extensions: [settings.of([]), basics(), reportTyping],
    });
    view.current = editor;
    return () => editor.destroy();
  }, [view]);

  useLayoutEffect(() => {
    const attributes = {
      "aria-label": label,
      "aria-invalid": String(isInvalid ?? false),
      tabindex: "0",
      ...(id && { id }),
      ...(describedBy && { "aria-describedby": describedBy }),
    };
    view.current?.dispatch({
      effects: settings.reconfigure([
        extension ?? [],
        LANGUAGES[language],
        isInline || language === "text" ? [] : lineNumbers(),
        placeholder ? showPlaceholder(placeholder) : [],
        EditorState.readOnly.of(isReadOnly),
        EditorView.contentAttributes.of(attributes),
      ]),
    });
  }, [
    view,
    label,
    language,
    placeholder,
    extension,
    isInline,
    isReadOnly,
    id,
    describedBy,
    isInvalid,
  ]);

  useLayoutEffect(() => {
    if (view.current) applyExternalText(view.current, value);
  }, [view, value]);

  const showMarks = useEffectEvent(() => {
    if (!view.current) return;
    const { state } = view.current;
    const diagnostics = marks.map((mark) => diagnosticOf(mark, state.doc));
    view.current.dispatch(setDiagnostics(state, diagnostics));
  });
  const marksText = marks.map(({ line, message }) => `${line} ${message}`).join("\n");
  // CodeMirror drops marks when the whole text is replaced, so they are set again for each text.
  const markedText = marksText && value;
  useEffect(() => showMarks(), [marksText, markedText]);

  // A click on a label focuses only the browser's own controls.
  useEffect(() => {
    const labelElement = id ? document.querySelector(`label[for="${CSS.escape(id)}"]`) : null;
    const focus = (): void => view.current?.focus();
    labelElement?.addEventListener("click", focus);
    return () => labelElement?.removeEventListener("click", focus);
  }, [view, id]);

  return (
    <div
      className="code-editor"
      data-language={language}
      data-inline={isInline}
      data-readonly={isReadOnly}
      style={{ "--code-lines": minLines } as CSSProperties}
    >
      <div ref={host} className="grow" />
      {children}
    </div>
  );
}
