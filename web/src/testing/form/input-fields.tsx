import type { ReactNode } from "react";

import { membersOf } from "../../api/json";
import {
  ChoiceField,
  CodeField,
  NumberField,
  FieldError,
  TextField,
} from "../../project/form/fields";
import { useField } from "../../project/form/form";
import { ItemLine, ItemList } from "../../project/form/item-list";
import { OPTIONAL_TEXT } from "../../project/form/text-codecs";
import { TestBlockField } from "./test-block-field";

const SOURCES = { raw: "Typed here", script: "A script", loader: "A test block" };
const MODES = { single: "Once", cases: "Once for each case" };

function Cases(): ReactNode {
  return (
    <ItemList name="input.cases" noun="case" blank={{ input: "" }}>
      {(path) => (
        <>
          <ItemLine name={path} noun="case">
            <TextField
              name={`${path}.name`}
              label="Case name"
              placeholder="Name"
              codec={OPTIONAL_TEXT}
            />
          </ItemLine>
          <CodeField name={`${path}.input`} label="Input, as JSON" language="json" />
        </>
      )}
    </ItemList>
  );
}

/** What a workflow or a flow is started with. */
export function InputFields(): ReactNode {
  const { source, mode } = membersOf(useField("input").value);
  const hasCases = mode === "cases";
  const help = hasCases ? "It gives a list of {name, input}." : "It gives the input.";
  return (
    <>
      <div className="form-columns">
        <ChoiceField name="input.source" label="Source" choices={SOURCES} />
        <ChoiceField name="input.mode" label="Run" choices={MODES} />
        {source !== "raw" && (
          <NumberField name="input.timeoutMs" label="Timeout, in ms" placeholder="30000" />
        )}
      </div>
      <FieldError name="input" />
      {source === "raw" && hasCases && <Cases />}
      {source === "raw" && !hasCases && (
        <CodeField name="input.raw" label="Input, as JSON" language="json" minLines={8} />
      )}
      {source === "script" && (
        <CodeField
          name="input.script"
          label="Script"
          language="javascript"
          minLines={8}
          help={help}
        />
      )}
      {source === "loader" && (
        <TestBlockField name="input.loaderBlockId" label="Test block" help={help} />
      )}
    </>
  );
}
