import type { ReactNode } from "react";

import type { Kind } from "../../api/types";
import { Group, SwitchField } from "../form/fields";

export function EnvironmentFields({ kind }: { kind: Kind }): ReactNode {
  return (
    <>
      <Group title="Development" about="It runs the draft as it stands.">
        <SwitchField name="devActive" label="On in development" />
        {kind === "route" && (
          <SwitchField name="devRecordExecution" label="Record development requests" />
        )}
      </Group>
      <Group
        title="Production"
        about="It runs the promoted version. These switches apply at once; other settings arrive with the next promotion."
      >
        <SwitchField name="active" label="On in production" />
        {kind === "route" && (
          <SwitchField
            name="recordExecution"
            label="Record production requests"
            help="Recordings keep callers' data, and cost time and disk."
          />
        )}
      </Group>
    </>
  );
}
