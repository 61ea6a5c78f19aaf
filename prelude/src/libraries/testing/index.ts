// The names that a test suite's scripts have: `t`, `easel`, and in a hook `output`.

import { library } from "../../linked";
import { makeExpect } from "./expect";

export interface TestFacts {
  runId: string;
  setup: unknown;
  case?: object;
  /** The run's input and outcome. Only a check has them. */
  subject?: object;
  /** Only a hook has `block` and `call`. */
  block?: object;
  call?: number;
  failedChecksMax: number;
}

/** What the script has done with `t`. The host reads it afterwards. */
interface Verdict {
  checkCount: number;
  failedChecks: string[];
  isSkipped?: boolean;
  handle?: string;
  failure?: string;
}

function makeNames(scope: object, facts: TestFacts, output: unknown): object {
  const { subject, failedChecksMax, ...shown } = facts;
  const verdict: Verdict = { checkCount: 0, failedChecks: [] };
  const names = {
    verdict,
    skippedOutput: undefined as unknown,
    output,
    easel: subject,
    fluxify: subject,
  };
  const t = {
    ...shown,
    vars: scope,
    get zod() {
      return library("zod").modules.zod;
    },
    expect: makeExpect((failure) => {
      verdict.checkCount++;
      if (failure !== undefined && verdict.failedChecks.length < failedChecksMax)
        verdict.failedChecks.push(failure);
    }),
    skip(value: unknown, handle?: unknown): void {
      Object.assign(verdict, { isSkipped: true, handle: String(handle ?? "") });
      names.skippedOutput = value;
    },
    fail(message: unknown): void {
      verdict.failure = String(message ?? "t.fail was called");
    },
  };
  return Object.assign(names, { t });
}

export default { makeNames };
