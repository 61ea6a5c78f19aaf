import type { ReactNode } from "react";

import type { Json } from "../../api/json";
import type { Shape } from "../../api/types";
import { useForm } from "../form-context";
import { COMPUTED_SCALAR, TEXT } from "../shapes";
import { ChoiceControl } from "./choice-control";
import { type Dialect, partOf, type Test, TestProblems } from "./condition-list";
import { operatorsOf, takesValue } from "./operators";
import { CodeControl, TextControl } from "./text-control";

const OPERAND: Shape = { ...COMPUTED_SCALAR, takesNull: true };

function Condition({ test }: { test: Test }): ReactNode {
  const { declarations } = useForm();
  const { lhs, operator, rhs } = test.entry;
  const isCode = operator === "js";
  const hasRight = !isCode && takesValue(operator);

  function choose(next: Json | undefined): void {
    const isNeeded = next !== "js" && takesValue(next);
    test.onChange({
      operator: next,
      lhs: lhs === undefined ? "" : lhs,
      rhs: isNeeded && rhs === undefined ? "" : rhs,
    });
  }

  return (
    <>
      {isCode ? (
        <CodeControl
          slot={partOf(test, "js", {
            label: "Script",
            shape: { kind: "code" },
            placeholder: "return input.ok;",
            lines: 1,
          })}
        />
      ) : (
        <TextControl
          slot={partOf(test, "lhs", {
            label: "Left value",
            shape: OPERAND,
            placeholder: "js: return input.total",
          })}
        />
      )}
      <div className="param-comparison">
        <ChoiceControl
          slot={partOf(test, "operator", { label: "Operator", shape: TEXT, onChange: choose })}
          options={operatorsOf(declarations, "Condition")}
        />
        {hasRight && (
          <TextControl
            slot={partOf(test, "rhs", {
              label: "Right value",
              shape: OPERAND,
              placeholder: "Value",
            })}
          />
        )}
      </div>
      <TestProblems
        test={test}
        shown={[isCode ? "js" : "lhs", "operator", ...(hasRight ? ["rhs"] : [])]}
      />
    </>
  );
}

/** The conditions of `if`, `while` and a list's filter. */
export const SCRIPT_CONDITIONS: Dialect = {
  blanks: { condition: { lhs: "", operator: "eq", rhs: "" } },
  Control: Condition,
};
