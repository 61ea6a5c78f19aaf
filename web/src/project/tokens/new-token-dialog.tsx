import { type ReactNode, useState } from "react";

import { useMe } from "../../api/me";
import type { Results } from "../../api/results";
import { Button } from "../../ui/button";
import { Copyable } from "../../ui/copyable";
import { Dialog } from "../../ui/dialog";
import { Notice } from "../../ui/states";
import { change } from "../change";
import { namesById } from "../form/choices";
import { ChoiceField, SwitchField, TextField } from "../form/fields";
import { type Draft, useForm } from "../form/form";
import { FormDialog } from "../form/form-dialog";
import { useProjects } from "../projects/projects";

export const ROLE_TITLES = { viewer: "Viewer", creator: "Creator", admin: "Admin" };

const ROLE_HELP: Record<string, string> = {
  viewer: "Reads canvases, runs and logs, and changes nothing.",
  creator: "For an agent. It edits and runs drafts, and asks before it changes production.",
  admin: "For a person. It changes production, decides approvals and manages tokens.",
};

function TokenFields(): ReactNode {
  const role = String(useForm().values.role);
  const projects = useProjects().data ?? [];
  const seesAll = useMe().isSystemAdmin;
  return (
    <>
      <TextField name="name" label="Name" help="It marks this token's edits and decisions." />
      <ChoiceField name="role" label="Role" choices={ROLE_TITLES} help={ROLE_HELP[role]} />
      {seesAll && (
        <ChoiceField
          name="projectId"
          label="Project"
          choices={{ "": "All projects", ...namesById(projects) }}
        />
      )}
      {role === "creator" && (
        <SwitchField
          name="host"
          label="May use host blocks"
          help="These run commands and read files as the server's user, which is as good as being an admin."
        />
      )}
    </>
  );
}

export function NewTokenDialog({ onClose }: { onClose: () => void }): ReactNode {
  const [issued, setIssued] = useState<Results["create_token"] | null>(null);

  async function create({ values: { name, role, projectId, host } }: Draft): Promise<void> {
    // `projectId` is passed even if undefined, since the call would otherwise default to the open
    // project.
    const args = { name, role, projectId, host: role === "creator" && host === true };
    setIssued(await change("create_token", args));
  }

  if (!issued) {
    return (
      <FormDialog
        title="New token"
        action="Create"
        stored={{ name: "", role: "creator" }}
        staysOpen
        onSubmit={create}
        onClose={onClose}
      >
        <TokenFields />
      </FormDialog>
    );
  }
  return (
    <Dialog title={`The token ${issued.name}`} onClose={onClose}>
      <Notice tone="warn">Copy it now. It is never shown again.</Notice>
      <Copyable label="Copy the token" text={issued.token} />
      <div className="dialog-actions">
        <Button look="primary" onClick={onClose}>
          Done
        </Button>
      </div>
    </Dialog>
  );
}
