import type { ReactNode } from "react";

import { useIntegrations } from "../../api/integrations";
import { change } from "../change";
import { ChoiceField, CodeField, TextField } from "../form/fields";
import { FormDialog } from "../form/form-dialog";
import { LoadingDialog } from "../form/loading-dialog";

const EXAMPLE = "CREATE TABLE notes (id INTEGER PRIMARY KEY, title TEXT NOT NULL)";

export function NewMigrationDialog({ onClose }: { onClose: () => void }): ReactNode {
  const integrations = useIntegrations();
  if (!integrations.data) return <LoadingDialog query={integrations} onClose={onClose} />;
  const databases = integrations.data.filter(({ group }) => group === "database");
  const choices = databases.map(({ id, name, variant }) => [id, `${name} (${variant})`]);

  return (
    <FormDialog
      title="New migration"
      action="Run in development"
      stored={{ name: "", integrationId: databases[0]?.id ?? "", sql: "" }}
      isWide
      onSubmit={({ values }) =>
        change("save_migration", values, "The migration ran in development.")
      }
      onClose={onClose}
    >
      <div className="form-columns">
        <TextField name="name" label="Name" placeholder="Add notes" />
        <ChoiceField name="integrationId" label="Database" choices={Object.fromEntries(choices)} />
      </div>
      <CodeField
        name="sql"
        label="SQL"
        language="sql"
        minLines={10}
        placeholder={EXAMPLE}
        help="It runs in a transaction, so leave out BEGIN and COMMIT. Once it has run, it cannot be changed."
      />
    </FormDialog>
  );
}
