import type { ReactNode } from "react";

import { useIntegrations } from "../../api/integrations";
import { useAll } from "../../api/pages";
import { namesById } from "../../project/form/choices";
import {
  ChoiceField,
  Group,
  NumberField,
  FieldError,
  SwitchField,
  TextField,
} from "../../project/form/fields";
import { ItemLine, ItemList } from "../../project/form/item-list";
import { TestBlockField } from "./test-block-field";

const TIMEOUT_MS = 30_000;

export function SetupFields(): ReactNode {
  return (
    <>
      <Group
        title="Before and after the suite"
        about="Each is a custom block with the usage test, and runs once. The setup's output is t.setup."
      >
        <div className="form-columns">
          <TestBlockField name="setupBlockId" label="Setup" />
          <NumberField name="setupTimeoutMs" label="Setup timeout, in ms" fallback={TIMEOUT_MS} />
        </div>
        <div className="form-columns">
          <TestBlockField name="teardownBlockId" label="Teardown" />
          <NumberField
            name="teardownTimeoutMs"
            label="Teardown timeout, in ms"
            fallback={TIMEOUT_MS}
          />
        </div>
      </Group>
      <SwitchField
        name="runAlone"
        label="Run alone"
        help="After the other suites, which run side by side. For one that needs the data to itself."
      />
      <TextField name="description" label="Description" rows={2} />
    </>
  );
}

export function OverrideFields(): ReactNode {
  const keys = useAll("list_app_config").data?.map(({ keyName }) => keyName);
  const integrations = namesById(useIntegrations().data);
  return (
    <>
      <Group title="App config" about="Other values, for this suite only. Put no real secret here.">
        <ItemList name="appConfigOverrides" noun="value" blank={{ key: "", value: "" }}>
          {(path) => (
            <ItemLine name={path} noun="value">
              <TextField
                name={`${path}.key`}
                label="Key"
                placeholder="KEY"
                suggestions={keys}
                isCode
              />
              <TextField name={`${path}.value`} label="Value" placeholder="Value" isCode />
            </ItemLine>
          )}
        </ItemList>
      </Group>
      <Group title="Integrations" about="Blocks that name the first use the second in its place.">
        <ItemList name="integrationOverrides" noun="replacement" blank={{}}>
          {(path) => (
            <>
              <ItemLine name={path} noun="replacement">
                <ChoiceField
                  name={`${path}.existingId`}
                  label="In place of"
                  choices={integrations}
                />
                <ChoiceField name={`${path}.newId`} label="Use" choices={integrations} />
              </ItemLine>
              <FieldError name={path} />
            </>
          )}
        </ItemList>
      </Group>
    </>
  );
}
