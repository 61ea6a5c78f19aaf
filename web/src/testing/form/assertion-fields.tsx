import type { ReactNode } from "react";

import { withMembers, type JsonObject, membersOf } from "../../api/json";
import { titlesOf } from "../../project/form/choices";
import { ChoiceField, CodeField, Group, TextField } from "../../project/form/fields";
import { useField } from "../../project/form/form";
import { ItemLine, ItemList } from "../../project/form/item-list";
import { OPTIONAL_TEXT, TEXT } from "../../project/form/text-codecs";

const OPERATORS: Record<string, { title: string; takesValue?: true }> = {
  eq: { title: "equals", takesValue: true },
  neq: { title: "does not equal", takesValue: true },
  lt: { title: "is less than", takesValue: true },
  gt: { title: "is more than", takesValue: true },
  contains: { title: "contains", takesValue: true },
  true: { title: "is true" },
  false: { title: "is false" },
  exists: { title: "exists" },
  not_exists: { title: "does not exist" },
};

const OF_NUMBERS = ["eq", "neq", "lt", "gt"];
const OF_VALUES = ["eq", "neq", "contains", "true", "false", "exists", "not_exists"];
const PATH_HINT = "All, or a path: rows[0].id";

const SUBJECTS: Record<string, { title: string; operators?: string[]; pathHint?: string }> = {
  status: { title: "Status", operators: OF_NUMBERS },
  body: { title: "Body", operators: OF_VALUES, pathHint: PATH_HINT },
  header: { title: "Header", operators: OF_VALUES, pathHint: "Its name" },
  schema: { title: "Body fits the response schema" },
  successful: { title: "Succeeded", operators: ["true", "false"] },
  output: { title: "Output", operators: OF_VALUES, pathHint: PATH_HINT },
  time: { title: "Time, in ms", operators: ["lt", "gt", "eq", "neq"] },
  customJs: { title: "Custom code" },
};

const FOR_A_ROUTE = {
  subjects: ["status", "body", "header", "schema", "time", "customJs"],
  usual: "body",
  example: "t.expect(easel.response.body.items).toHaveLength(2);",
  names: "easel.request, easel.response",
};
const FOR_A_RUN = {
  subjects: ["successful", "output", "time", "customJs"],
  usual: "output",
  example: "t.expect(easel.result.output.total).toBe(42);",
  names: "easel.input, easel.result, t.case",
};

function withOperator(assertion: JsonObject, operator: string | undefined): JsonObject {
  const takesValue = OPERATORS[operator ?? ""]?.takesValue;
  const expectedValue = takesValue && (assertion.expectedValue ?? "");
  return withMembers(assertion, { operator, expectedValue });
}

function blankOf(target: string): JsonObject {
  return withOperator({ target }, SUBJECTS[target]?.operators?.[0]);
}

const CHARACTERS_PER_ROW = 80;
const ROWS_MAX = 12;

function rowsFor(text: string): number {
  const rows = text.split("\n").length + Math.floor(text.length / CHARACTERS_PER_ROW);
  return Math.min(rows + 1, ROWS_MAX);
}

function Assertion({ name, preset }: { name: string; preset: typeof FOR_A_ROUTE }): ReactNode {
  const { value, set } = useField(name);
  const assertion = membersOf(value);
  const { operators, pathHint } = SUBJECTS[TEXT.write(assertion.target)] ?? {};
  const takesValue = OPERATORS[TEXT.write(assertion.operator)]?.takesValue;
  // A body or an output may be a whole document, so its value gets lines of its own.
  const isLong = pathHint === PATH_HINT;
  const expected = {
    name: `${name}.expectedValue`,
    label: "Expected value",
    placeholder: "Value",
    isCode: true,
  };
  return (
    <>
      <ItemLine name={name} noun="assertion">
        <ChoiceField
          name={`${name}.target`}
          label="Subject"
          choices={titlesOf(SUBJECTS, preset.subjects)}
          onChoose={(target) => set(blankOf(target))}
        />
        {pathHint && (
          <TextField
            name={`${name}.propertyPath`}
            label="Path"
            placeholder={pathHint}
            codec={OPTIONAL_TEXT}
            isCode
          />
        )}
        {operators && (
          <ChoiceField
            name={`${name}.operator`}
            label="Operator"
            choices={titlesOf(OPERATORS, operators)}
            onChoose={(operator) => set(withOperator(assertion, operator))}
          />
        )}
        {takesValue && !isLong && <TextField {...expected} />}
      </ItemLine>
      {takesValue && isLong && (
        <TextField {...expected} rows={rowsFor(TEXT.write(assertion.expectedValue))} />
      )}
      {assertion.target === "customJs" && (
        <CodeField
          name={`${name}.customJs`}
          label="Code"
          language="javascript"
          minLines={3}
          placeholder={preset.example}
          help={`It reads ${preset.names} and t.setup, and checks with t.expect.`}
        />
      )}
    </>
  );
}

export function AssertionFields({ isRoute }: { isRoute: boolean }): ReactNode {
  const preset = isRoute ? FOR_A_ROUTE : FOR_A_RUN;
  return (
    <Group title="What must hold" about="With no assertion, a case passes unless its run crashes.">
      <ItemList name="assertions" noun="assertion" blank={blankOf(preset.usual)}>
        {(place) => <Assertion name={place} preset={preset} />}
      </ItemList>
    </Group>
  );
}
