import type { ReactNode } from "react";

import type { Project } from "../../api/types";
import { change } from "../change";
import { SwitchField, TextField } from "../form/fields";
import type { Draft } from "../form/form";
import { FormDialog } from "../form/form-dialog";
import { chooseProject } from "./address";

interface ProjectDialogProps {
  /** Absent for a new one, which is then opened. */
  project?: Project;
  onClose: () => void;
}

export function ProjectDialog({ project, onClose }: ProjectDialogProps): ReactNode {
  const { name = "", description = "", subdomain = "", hidden = false } = project ?? {};

  async function save({ values, changes }: Draft): Promise<void> {
    const done = `Saved ${String(values.name)}.`;
    if (project) {
      await change("update_project", { projectId: project.id, ...changes }, done);
    } else {
      const created = await change("create_project", values, done);
      if (created) chooseProject(created.id);
    }
  }

  return (
    <FormDialog
      title={project ? "Project settings" : "New project"}
      action={project ? "Save" : "Create"}
      stored={{ name, description, subdomain, ...(project && { hidden }) }}
      onSubmit={save}
      onClose={onClose}
    >
      <TextField name="name" label="Name" />
      <TextField name="description" label="Description" rows={2} />
      <TextField
        name="subdomain"
        label="Subdomain"
        isCode
        help="Optional. Its routes then answer only on hosts that start with this."
      />
      {project && (
        <SwitchField
          name="hidden"
          label="Hidden"
          help="Only admins see it listed. It keeps running."
        />
      )}
    </FormDialog>
  );
}
