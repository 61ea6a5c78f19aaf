// Words a block's issues for the place where they are shown.

import type { BlockDeclaration, Issue } from "../api/types";
import { sentence, wordingOf } from "./wording";

/** A reason that starts with one of these goes on from its subject, with no colon between them. */
const VERBS = ["is", "must", "has", "does", "holds", "looks", "names", "stores"];

function lacksSubject({ reason }: Issue): boolean {
  return VERBS.some((verb) => reason.startsWith(`${verb} `));
}

/** As in "Code is required" or "Code line 3: no block defines …". */
function reasonAbout(subject: string, issue: Issue): string {
  const { reason, line } = issue;
  if (lacksSubject(issue)) return `${subject} ${reason}`;
  return line ? `${subject} line ${line}: ${reason}` : `${subject}: ${reason}`;
}

/** For beneath the control of the issue's own field, whose label is the subject. */
function reasonAtField(issue: Issue): string {
  const { reason, line } = issue;
  if (reason.startsWith("is required")) return sentence(reason.slice("is ".length));
  return line && !lacksSubject(issue) ? `Line ${line}: ${reason}` : sentence(reason);
}

/** Whether it is about `path`, or about something inside it. */
export function isWithin({ field = "" }: Issue, path: string): boolean {
  return field === path || field.startsWith(`${path}.`) || field.startsWith(`${path}[`);
}

/** The issues within `path` that none of the `inner` paths shows, worded for its control. */
export function problemsAt(issues: Issue[], path: string, inner: string[] = []): Issue[] {
  return issues
    .filter((issue) => isWithin(issue, path) && !inner.some((each) => isWithin(issue, each)))
    .map((issue) => {
      const rest = issue.field?.slice(path.length).replace(/^\./, "");
      return { ...issue, reason: rest ? reasonAbout(rest, issue) : reasonAtField(issue) };
    });
}

/** The reason after its field, which goes by its label in the form if `declaration` is given. */
export function textWithField(issue: Issue, declaration?: BlockDeclaration): string {
  if (!issue.field) return issue.reason;
  const field = declaration?.fields.find(({ name }) => isWithin(issue, name));
  if (!declaration || !field) return reasonAbout(issue.field, issue);
  const { label } = wordingOf(declaration.type, field);
  return reasonAbout(label + issue.field.slice(field.name.length), issue);
}

/** As `textWithField`, with the block's key where the reason needs a subject. */
export function textWithSubject(issue: Issue, declaration?: BlockDeclaration): string {
  const isAboutBlock = !issue.field && lacksSubject(issue);
  return isAboutBlock ? reasonAbout(issue.block, issue) : textWithField(issue, declaration);
}

/** As `textWithField`, always after the block's key. */
export function textWithBlock(issue: Issue, declaration?: BlockDeclaration): string {
  if (!issue.field) return reasonAbout(issue.block, issue);
  return `${issue.block}: ${textWithField(issue, declaration)}`;
}
