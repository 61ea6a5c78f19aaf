import { X } from "lucide-react";
import type { ReactNode } from "react";

import { isObject } from "../../api/json";
import { IconButton } from "../../ui/button";
import { ChoiceField, Group, TextField } from "../form/fields";
import { useForm, usePlace } from "../form/form";
import { ItemList } from "../form/item-list";
import { ANY, OPTIONAL_TEXT } from "../form/spellings";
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
  const { set } = useForm();
  return (
    <div className="form-line">
      <TextField name={`${name}.label`} label="Option label" placeholder="Label" />
      <TextField name={`${name}.value`} label="Option value" placeholder="Value" spelling={ANY} />
      <IconButton label="Remove the option" icon={X} onClick={() => set(name, undefined)} />
    </div>
  );
}

function Parameter({ name }: { name: string }): ReactNode {
  const { value, set } = usePlace(name);
  const parameter = isObject(value) ? value : {};
  function chooseType(type: string): void {
    const kept = pick(parameter, ["name", "label", "description"]);
    set({ ...kept, type, ...(type === "dropdown" && { options: [BLANK_OPTION] }) });
  }
  return (
    <>
      <div className="form-line">
        <TextField name={`${name}.name`} label="Parameter name" placeholder="name" isCode />
        <ChoiceField name={`${name}.type`} label="Type" choices={TYPES} onChoose={chooseType} />
        <IconButton label="Remove the parameter" icon={X} onClick={() => set(undefined)} />
      </div>
      <div className="form-line form-line-short">
        <TextField
          name={`${name}.label`}
          label="Parameter label"
          placeholder="Label"
          spelling={OPTIONAL_TEXT}
        />
        <TextField
          name={`${name}.description`}
          label="Help"
          placeholder="Help for whoever fills it in"
          spelling={OPTIONAL_TEXT}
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
          {(place) => <Option name={place} />}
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
        {(place) => <Parameter name={place} />}
      </ItemList>
    </Group>
  );
}
