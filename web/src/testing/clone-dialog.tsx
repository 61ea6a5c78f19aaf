import type { ReactNode } from "react";

import type { Results } from "../api/results";
import type { Suite } from "../api/types";
import { change } from "../project/change";
import type { Draft } from "../project/form/form";
import { FormDialog } from "../project/form/form-dialog";
import { counted } from "../ui/counted";
import { toast } from "../ui/toast";
import { chosenTarget, TargetFields } from "./target-field";

function resultText(
  suite: Suite,
  { droppedHooks, droppedAssertions }: Results["clone_test_suite"],
): string {
  const news = [
    `Cloned ${suite.name}.`,
    droppedHooks.length > 0 && `No block there fits the hooks on ${droppedHooks.join(", ")}.`,
    droppedAssertions && `Left out ${counted(droppedAssertions, "assertion")} of no use there.`,
  ];
  return news.filter(Boolean).join(" ");
}

export function CloneDialog({ suite, onClose }: { suite: Suite; onClose: () => void }): ReactNode {
  async function clone({ values }: Draft): Promise<void> {
    const { kind, id } = chosenTarget(values);
    const args = { testSuiteId: suite.id, kind, targetId: id };
    const result = await change("clone_test_suite", args);
    if (result) toast(resultText(suite, result));
  }
  return (
    <FormDialog
      title={`Clone ${suite.name}`}
      action="Clone"
      stored={{ kind: suite.targetType, targetId: suite.targetId }}
      onSubmit={clone}
      onClose={onClose}
    >
      <p className="muted">Its hooks move to the target's blocks of the same type and name.</p>
      <TargetFields />
    </FormDialog>
  );
}
