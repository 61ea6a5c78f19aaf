import { problemsOf } from "../../api/client";
import type { Problem } from "../../api/types";
import { sentence } from "../../model/wording";

/** A form's own refusal of a value, which it shows at the field as it does the server's. */
export class InvalidField extends Error {
  constructor(
    readonly field: string,
    readonly reason: string,
  ) {
    super(`${field}: ${reason}`);
  }
}

/** The problems behind what a form's submission threw, each with its reason as a sentence. */
export function problemsIn(error: Error): Problem[] {
  const problems: Problem[] = error instanceof InvalidField ? [error] : problemsOf(error);
  return problems.map(({ field, reason }) => ({ field, reason: sentence(reason) }));
}
