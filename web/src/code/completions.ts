import {
  autocompletion,
  type Completion,
  type CompletionContext,
  type CompletionResult,
  type CompletionSource,
} from "@codemirror/autocomplete";
import { localCompletionSource } from "@codemirror/lang-javascript";
import { syntaxTree } from "@codemirror/language";
import { EditorState, type Extension } from "@codemirror/state";
import type { EditorView } from "@codemirror/view";

import { type Json, membersOf } from "../api/json";
import {
  evaluate,
  evaluateTemplate,
  EXPRESSION,
  IDENTIFIER,
  memberText,
  NAME_CHARACTER,
  TEMPLATE_PATH,
  templateFor,
} from "./references";
import { parseIfText, type Scope } from "./scope";
import { ERROR_MEMBERS, HELPER_MEMBERS, SCRIPT_NAMES } from "./script-names";
import { templateHighlighter } from "./template-highlighter";
import { summaryOf } from "./value-text";

const MEMBERS_MAX = 500;
const WORD = `${NAME_CHARACTER}*`;
const MEMBER_ACCESS = new RegExp(String.raw`(${EXPRESSION})\??\.(${WORD})$`, "u");
const ERROR_ACCESS = /\bgetError\(\)\??\.(\w*)$/;
const BARE_NAME = new RegExp(`${WORD}$`, "u");
const CONFIG_KEY = /getConfig\(\s*["'](\w*)$/;
const OPEN_TEMPLATE = new RegExp(String.raw`\{\{\s*(?:(${TEMPLATE_PATH})\.)?([^.[\]{}\s]*)$`);
const NODES_WITHOUT_COMPLETION = /String|Comment|RegExp|VariableDefinition|PropertyDefinition/;

function textBefore({ state, pos }: CompletionContext): string {
  return state.sliceDoc(state.doc.lineAt(pos).from, pos);
}

/** Offers nothing once a whole name is typed, so that Enter and Tab do what they usually do. */
function resultFor(
  context: CompletionContext,
  typed: string,
  options: Completion[],
): CompletionResult | null {
  const isWhole = options.some(({ label }) => label === typed);
  if (isWhole && !context.explicit) return null;
  return { from: context.pos - typed.length, options };
}

function memberOptions(value: Json | undefined): Completion[] {
  return Object.entries(membersOf(value))
    .slice(0, MEMBERS_MAX)
    .map(([label, member]) => ({ label, detail: summaryOf(member) }));
}

/** Turns `input.` into `input["first name"]`. */
function applyInBrackets(view: EditorView, { label }: Completion, from: number, to: number): void {
  const start = view.state.sliceDoc(from - 2, from) === "?." ? from : from - 1;
  const insert = memberText(label);
  view.dispatch({
    changes: { from: start, to, insert },
    selection: { anchor: start + insert.length },
  });
}

function scriptMembers(expression: string, scope: Scope): Completion[] {
  const seen = memberOptions(evaluate(expression, scope));
  const declared = new Map(Object.entries({ ...HELPER_MEMBERS, ...scope.members })).get(expression);
  const unseen = (declared ?? []).filter((name) => !seen.some(({ label }) => label === name));
  return [...seen, ...unseen.map((label) => ({ label }))].map((option) =>
    IDENTIFIER.test(option.label) ? option : { ...option, apply: applyInBrackets },
  );
}

function scriptNames(scope: Scope): Completion[] {
  const supplied = [...Object.keys({ ...scope.values, ...scope.members }), scope.ownName ?? []];
  return [
    ...supplied.flat().map((label) => ({ label, boost: 3 })),
    ...scope.variables().map((label) => ({ label, detail: "variable", boost: 2 })),
    ...SCRIPT_NAMES,
  ];
}

function completeScript(context: CompletionContext, scope: Scope): CompletionResult | null {
  const before = textBefore(context);
  const [, configKey] = CONFIG_KEY.exec(before) ?? [];
  if (configKey !== undefined) {
    return resultFor(
      context,
      configKey,
      scope.configKeys.map((label) => ({ label })),
    );
  }
  if (NODES_WITHOUT_COMPLETION.test(syntaxTree(context.state).resolveInner(context.pos, -1).name))
    return null;

  const [, errorMember] = ERROR_ACCESS.exec(before) ?? [];
  if (errorMember !== undefined)
    return resultFor(
      context,
      errorMember,
      ERROR_MEMBERS.map((label) => ({ label })),
    );

  const [, expression, member = ""] = MEMBER_ACCESS.exec(before) ?? [];
  if (expression) return resultFor(context, member, scriptMembers(expression, scope));

  const word = BARE_NAME.exec(before)?.[0] ?? "";
  const isMember = /[^.]\.$/.test(before.slice(0, before.length - word.length));
  if (isMember || !(IDENTIFIER.test(word) || context.explicit)) return null;
  const locals = localCompletionSource(context)?.options ?? [];
  return resultFor(context, word, [
    ...locals.map(({ label }) => ({ label, boost: 3 })),
    ...scriptNames(scope),
  ]);
}

/** Closes the template, and leaves the caret inside it for a dot and a member. */
function applyInTemplate(view: EditorView, { label }: Completion, from: number, to: number): void {
  const isClosed = /^\s*\}\}/.test(view.state.sliceDoc(to, view.state.doc.lineAt(to).to));
  view.dispatch({
    changes: { from, to, insert: isClosed ? label : `${label}}}` },
    selection: { anchor: from + label.length },
  });
}

function completeTemplate(context: CompletionContext, scope: Scope): CompletionResult | null {
  const [, path, typed] = OPEN_TEMPLATE.exec(textBefore(context)) ?? [];
  if (typed === undefined) return null;
  const options = path
    ? memberOptions(parseIfText(evaluateTemplate(path, scope))).filter(({ label }) =>
        templateFor("", [label]),
      )
    : [...(scope.earlier ?? [])].map(([label, { title }]) => ({ label, detail: title }));
  return resultFor(
    context,
    typed,
    options.map((option) => ({ ...option, apply: applyInTemplate })),
  );
}

function completionExtension(autocomplete: CompletionSource): Extension {
  return EditorState.languageData.of(() => [{ autocomplete }]);
}

export function scriptCompletion(getScope: () => Scope): Extension {
  return completionExtension((context) => completeScript(context, getScope()));
}

export function templateCompletion(getScope: () => Scope): Extension {
  return [
    completionExtension((context) => completeTemplate(context, getScope())),
    templateHighlighter,
  ];
}

/** Suggests whole values. None is chosen at first, since other text is allowed too. */
export function valueCompletion(getOptions: () => Completion[]): Extension {
  return [
    autocompletion({ selectOnOpen: false }),
    completionExtension(({ state, explicit }) => {
      const options = getOptions();
      const isWhole = options.some(({ label }) => label === state.doc.toString());
      if (isWhole && !explicit) return null;
      return { from: 0, to: state.doc.length, options, filter: !isWhole && state.doc.length > 0 };
    }),
  ];
}
