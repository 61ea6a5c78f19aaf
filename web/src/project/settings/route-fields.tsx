import { Plus, X } from "lucide-react";
import { type ReactNode, useState } from "react";

import { isObject, membersOf } from "../../api/json";
import { Button, IconButton } from "../../ui/button";
import { Field } from "../../ui/field";
import { Group, SwitchField, TextField } from "../form/fields";
import { useForm, useField } from "../form/form";
import { LINES, TEXT } from "../form/text-codecs";
import { AcceptedFormats } from "./accepted-formats";
import { Schema } from "./schema-builder";

const UNCHECKED = "Not checked";
const OF_NAMED_VALUES = ["object", "js"];
const STATUS = /^[2-5]\d\d$/;

export function BodyFields(): ReactNode {
  return (
    <>
      <AcceptedFormats />
      <Group title="Body schema" about="A request that does not fit gets 400, and starts no run.">
        <Schema name="bodySchema" label="The body is" none={UNCHECKED} />
      </Group>
    </>
  );
}

export function ParameterFields(): ReactNode {
  const { path, paramsSchema } = useForm().values;
  const keys = TEXT.write(path).match(/(?<=\/[:*])[^/]+/g) ?? [];
  return (
    <>
      <Group title="Query schema" about="Text is converted to each field's type.">
        <Schema name="querySchema" label="The query is" none={UNCHECKED} types={OF_NAMED_VALUES} />
      </Group>
      <Group
        title="Path schema"
        about={
          keys.length > 0
            ? `For the parameters in the path: ${keys.join(", ")}.`
            : "The path has no parameters, such as :id."
        }
      >
        {(keys.length > 0 || paramsSchema) && (
          <Schema
            name="paramsSchema"
            label="The path is"
            none={UNCHECKED}
            types={OF_NAMED_VALUES}
            properties={keys.map((key) => ({ key, dataType: "str" }))}
          />
        )}
      </Group>
    </>
  );
}

export function ResponseFields(): ReactNode {
  const { set } = useForm();
  const { value } = useField("responseSchemas");
  const statuses = Object.keys(membersOf(value));
  const [typed, setTyped] = useState("");
  const added = typed.trim();
  const canAdd = STATUS.test(added) && !statuses.includes(added);

  function add(): void {
    if (!canAdd) return;
    set(`responseSchemas.${added}`, { dataType: "object", properties: [] });
    setTyped("");
  }

  return (
    <>
      {statuses.map((status) => (
        <Group key={status} title={`Status ${status}`}>
          <Schema name={`responseSchemas.${status}`} label="The reply is">
            <span className="grow" />
            <IconButton
              label={`Remove status ${status}`}
              icon={X}
              onClick={() => set(`responseSchemas.${status}`, undefined)}
            />
          </Schema>
        </Group>
      ))}
      <Group
        title="Describe a reply"
        about="This is for the OpenAPI document. No reply is checked against it."
      >
        <div className="schema-inline">
          <Field label="Status">
            {(control) => (
              <input
                {...control}
                className="input"
                placeholder="200 to 599"
                value={typed}
                onChange={(event) => setTyped(event.target.value)}
                onKeyDown={(event) => {
                  if (event.key !== "Enter") return;
                  event.preventDefault();
                  add();
                }}
              />
            )}
          </Field>
          <Button icon={Plus} disabled={!canAdd} onClick={add}>
            Add status
          </Button>
        </div>
      </Group>
    </>
  );
}

export function CorsFields(): ReactNode {
  const { value, set } = useField("cors");
  return (
    <>
      <SwitchField
        name="cors"
        label="Let pages of other sites call this route"
        checked={isObject(value)}
        onChange={(isOn) => set(isOn ? {} : undefined)}
      />
      {isObject(value) && (
        <>
          <TextField
            name="cors.origins"
            label="Origins"
            help="One on each line, or * for any."
            placeholder="https://app.example.com"
            codec={LINES}
            rows={3}
            isCode
          />
          <TextField
            name="cors.headers"
            label="Request headers"
            help="One on each line. Leave it empty to allow any."
            codec={LINES}
            rows={3}
            isCode
          />
          <SwitchField name="cors.credentials" label="Allow cookies and other credentials" />
        </>
      )}
    </>
  );
}
