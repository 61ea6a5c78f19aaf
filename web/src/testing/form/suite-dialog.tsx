import type { ReactNode } from "react";

import type { JsonObject } from "../../api/json";
import { useTool } from "../../api/queries";
import type { Target } from "../../api/types";
import { change } from "../../project/change";
import { TextField } from "../../project/form/fields";
import type { Draft } from "../../project/form/form";
import { FormDialog } from "../../project/form/form-dialog";
import { LoadingDialog } from "../../project/form/loading-dialog";
import { JSON_TYPE, defaultContentType } from "../../running/content-types";
import { type RouteShape, takesBody } from "../../running/request";
import { targetArguments } from "../suite";
import { AssertionFields } from "./assertion-fields";
import { HookFields } from "./hook-fields";
import { InputFields } from "./input-fields";
import { MockFields } from "./mock-fields";
import { RequestFields } from "./request-fields";
import { OverrideFields, SetupFields } from "./setup-fields";
import { argumentsOf, formValuesOf } from "./suite-values";

function blankSuite(route: RouteShape | undefined): JsonObject {
  if (!route) return { name: "", assertions: [{ target: "successful", operator: "true" }] };
  const suite = {
    name: "",
    assertions: [{ target: "status", operator: "eq", expectedValue: "200" }],
  };
  const accepted = route.acceptedContentTypes;
  // The form takes a body with no type for JSON.
  const needsType = takesBody(route) && !accepted.includes(JSON_TYPE);
  return needsType ? { ...suite, contentType: defaultContentType(accepted) } : suite;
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
  const query = useTool("get_test_suite", args, { enabled: id !== undefined });
  const route = useTool("get_route", { routeId: target.id }, { enabled: isRoute });
  if (isRoute && !route.data) return <LoadingDialog query={route} onClose={onClose} />;
  const suite = id ? query.data : blankSuite(route.data);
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
        ...(route.data
          ? { Request: <RequestFields route={route.data} /> }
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
