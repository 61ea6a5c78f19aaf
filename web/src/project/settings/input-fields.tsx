import type { ReactNode } from "react";

import { membersOf } from "../../api/json";
import { ChoiceField, Group, TextField } from "../form/fields";
import { useField } from "../form/form";
import { ItemLine, ItemList } from "../form/item-list";
import { ANY, OPTIONAL_TEXT } from "../form/text-codecs";
import { pick } from "../form/values";
import { GROUP_TITLES } from "../integrations/integration";

const TYPES = {
  text_input: "Text",
  checkbox: "Switch",
  array_editor: "List",
  dropdown: "Choice",
  integration_selector: "Integration",
  app_config_selector: "App config key",
};
const BLANK_OPTION = { label: "" };

function Option({ name }: { name: string }): ReactNode {
  return (
    <ItemLine name={name} noun="option">
      <TextField name={`${name}.label`} label="Option label" placeholder="Label" />
      <TextField name={`${name}.value`} label="Option value" placeholder="Value" codec={ANY} />
    </ItemLine>
  );
}

function Parameter({ name }: { name: string }): ReactNode {
  const { value, set } = useField(name);
  const parameter = membersOf(value);
  function chooseType(type: string): void {
    const kept = pick(parameter, ["name", "label", "description"]);
    set({ ...kept, type, ...(type === "dropdown" && { options: [BLANK_OPTION] }) });
  }
  return (
    <>
      <ItemLine name={name} noun="parameter">
        <TextField name={`${name}.name`} label="Parameter name" placeholder="name" isCode />
        <ChoiceField name={`${name}.type`} label="Type" choices={TYPES} onChoose={chooseType} />
      </ItemLine>
      <div className="form-line form-line-short">
        <TextField
          name={`${name}.label`}
          label="Parameter label"
          placeholder="Label"
          codec={OPTIONAL_TEXT}
        />
        <TextField
          name={`${name}.description`}
          label="Help"
          placeholder="Help for whoever fills it in"
          codec={OPTIONAL_TEXT}
        />
      </div>
      {parameter.type === "integration_selector" && (
        <div className="schema-inline">
          <ChoiceField
            name={`${name}.group`}
            label="Kind"
            choices={{ "": "Any", ...GROUP_TITLES }}
          />
        </div>
      )}
      {parameter.type === "dropdown" && (
        <ItemList name={`${name}.options`} noun="option" blank={BLANK_OPTION}>
          {(path) => <Option name={path} />}
        </ItemList>
      )}
    </>
  );
}

/** The fields that a custom block's callers fill in. */
export function InputFields(): ReactNode {
  return (
    <Group
      title="What callers fill in"
      about="The canvas reads a parameter as params.name in a script, or as param:name in a field."
    >
      <ItemList name="inputParams" noun="parameter" blank={{ name: "", type: "text_input" }}>
        {(path) => <Parameter name={path} />}
      </ItemList>
    </Group>
  );
}
