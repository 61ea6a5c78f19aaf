import { useMutation } from "@tanstack/react-query";
import { Rocket } from "lucide-react";
import { type FormEvent, type ReactNode, useState } from "react";

import type { ItemRef, Version } from "../../api/types";
import { sentence } from "../../model/wording";
import { Button } from "../../ui/button";
import { Field } from "../../ui/field";
import { change } from "../change";
import { problemsIn } from "../form/refusal";

interface CommitFormProps {
  target: ItemRef;
  nextNumber: number;
  onPromote: (version: Version) => void;
}

export function CommitForm({ target, nextNumber, onPromote }: CommitFormProps): ReactNode {
  const [title, setTitle] = useState("");
  const fallback = `Version ${nextNumber}`;
  const committing = useMutation({
    async mutationFn(promotes: boolean) {
      const args = { ...target, title: title.trim() || fallback };
      const version = await change("commit_version", args);
      if (version && promotes) onPromote(version);
    },
  });

  function submit(event: FormEvent): void {
    event.preventDefault();
    if (!committing.isPending) committing.mutate(false);
  }

  const { error } = committing;
  const reason = error ? (problemsIn(error)[0]?.reason ?? sentence(error.message)) : undefined;
  return (
    <form className="release-commit" onSubmit={submit}>
      <Field label="What changed?" error={reason}>
        {(control) => (
          <input
            {...control}
            className="input"
            autoComplete="off"
            autoFocus
            placeholder={fallback}
            value={title}
            onChange={(event) => setTitle(event.target.value)}
          />
        )}
      </Field>
      <Button type="submit">Commit</Button>
      <Button
        look="primary"
        icon={Rocket}
        onClick={() => committing.isPending || committing.mutate(true)}
      >
        Commit and promote
      </Button>
    </form>
  );
}
