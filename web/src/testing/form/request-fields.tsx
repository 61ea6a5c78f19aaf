import type { ReactNode } from "react";

import { useTool } from "../../api/queries";
import { ChoiceField, CodeField, Group, TextField } from "../../project/form/fields";
import { usePlace } from "../../project/form/form";
import { TEXT } from "../../project/form/spellings";
import { isParam, type RouteShape, takesBody } from "../../running/request";
import { Loaded } from "../../ui/states";
import { Pairs } from "./pairs";

function bodyHelpOf(type: string): string {
  if (type.includes("multipart")) return "A JSON object of fields. A file is {name, type, base64}.";
  if (type.includes("form")) return "A JSON object of the form's fields.";
  if (type.includes("octet-stream")) return "The bytes, as base64.";
  return "Text that is not JSON is sent as it is.";
}

function BodyFields({ accepted }: { accepted: string[] }): ReactNode {
  const type = TEXT.write(usePlace("contentType").value);
  const types = Object.fromEntries(accepted.map((each) => [each, each]));
  return (
    <>
      <ChoiceField name="contentType" label="Content type" choices={{ "": "Default", ...types }} />
      <CodeField name="body" label="Body" language="json" minLines={5} help={bodyHelpOf(type)} />
    </>
  );
}

function Request({ route }: { route: RouteShape }): ReactNode {
  const params = route.path.split("/").filter(isParam);
  return (
    <>
      <code>
        {route.method} {route.path}
      </code>
      {params.length > 0 && (
        <div className="form-columns">
          {params.map((param) => (
            <TextField key={param} name={`routeParams.${param.slice(1)}`} label={param} isCode />
          ))}
        </div>
      )}
      {takesBody(route) && <BodyFields accepted={route.acceptedContentTypes} />}
      <Group title="Query">
        <Pairs name="queryParams" noun="query parameter" />
      </Group>
      <Group title="Headers">
        <Pairs name="headers" noun="header" />
      </Group>
    </>
  );
}

export function RequestFields({ routeId }: { routeId: string }): ReactNode {
  const route = useTool<RouteShape>("get_route", { routeId });
  return <Loaded query={route}>{(data) => <Request route={data} />}</Loaded>;
}
