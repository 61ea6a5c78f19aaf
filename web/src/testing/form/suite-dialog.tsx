import type { ReactNode } from "react";

import type { JsonObject } from "../../api/json";
import { useTool } from "../../api/queries";
import type { Target } from "../../api/types";
import { change } from "../../project/change";
import { TextField } from "../../project/form/fields";
import type { Draft } from "../../project/form/form";
import { FormDialog } from "../../project/form/form-dialog";
import { LoadingDialog } from "../../project/form/loading-dialog";
import { targetArguments } from "../suite";
import { AssertionFields } from "./assertion-fields";
import { HookFields } from "./hook-fields";
import { InputFields } from "./input-fields";
import { MockFields } from "./mock-fields";
import { RequestFields } from "./request-fields";
import { OverrideFields, SetupFields } from "./setup-fields";
import { argumentsOf, formValuesOf } from "./suite-values";

function blankSuite(isRoute: boolean): JsonObject {
  const assertion: JsonObject = isRoute
    ? { target: "status", operator: "eq", expectedValue: "200" }
    : { target: "successful", operator: "true" };
  return { name: "", assertions: [assertion] };
}

interface SuiteDialogProps {
  target: Target;
  /** Without it, the dialog makes a new suite. */
  id?: string;
  onCreated?: (id: string) => void;
  onClose: () => void;
}

export function SuiteDialog({ target, id, onCreated, onClose }: SuiteDialogProps): ReactNode {
  const isRoute = target.kind === "route";
  const args = { testSuiteId: id, full: true };
  const query = useTool<JsonObject>("get_test_suite", args, { enabled: id !== undefined });
  const suite = id ? query.data : blankSuite(isRoute);
  if (!suite) return <LoadingDialog query={query} onClose={onClose} />;

  async function save({ values, changes }: Draft): Promise<void> {
    const fields = argumentsOf(values, Object.keys(id ? changes : values));
    const subject = id ? { testSuiteId: id } : targetArguments(target);
    const saved = await change("save_test_suite", { ...subject, ...fields });
    if (saved && !id) onCreated?.(saved.id);
  }

  return (
    <FormDialog
      title={id ? "Edit the test suite" : "New test suite"}
      action={id ? "Save" : "Create"}
      stored={formValuesOf(suite, isRoute)}
      isWide
      onSubmit={save}
      onClose={onClose}
      tabs={{
        ...(isRoute
          ? { Request: <RequestFields routeId={target.id} /> }
          : { Input: <InputFields /> }),
        Assertions: <AssertionFields isRoute={isRoute} />,
        Hooks: <HookFields target={target} />,
        "HTTP mocks": <MockFields />,
        Overrides: <OverrideFields />,
        Setup: <SetupFields />,
      }}
    >
      <TextField name="name" label="Suite name" placeholder="What it shows to be true" />
    </FormDialog>
  );
}
