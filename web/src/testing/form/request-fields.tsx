import type { ReactNode } from "react";

import { ChoiceField, CodeField, Group, TextField } from "../../project/form/fields";
import { useField } from "../../project/form/form";
import { OPTIONAL_TEXT, TEXT } from "../../project/form/text-codecs";
import {
  essenceOf,
  isFormType,
  isJsonType,
  isRange,
  MULTIPART_TYPE,
  sendableTypes,
  defaultContentType,
} from "../../running/content-types";
import { isParam, type RouteShape, takesBody } from "../../running/request";
import { Pairs } from "./pairs";
import { takesValues } from "./suite-values";

function bodyHelpOf(type: string): string {
  if (essenceOf(type) === MULTIPART_TYPE) {
    return "A JSON object of fields. A file is {name, type, base64}.";
  }
  if (isFormType(type)) return "A JSON object of the form's fields.";
  if (essenceOf(type) === "application/octet-stream") return "The bytes, as base64.";
  return isJsonType(type) ? "Text that is not JSON is sent as it is." : "It is sent as it is.";
}

/** A choice among the route's types. Where it accepts a range of them, any can be typed. */
function ContentType({ accepted }: { accepted: string[] }): ReactNode {
  const field = { name: "contentType", label: "Content type" };
  if (!accepted.some(isRange)) {
    const types = Object.fromEntries(accepted.map((each) => [each, each]));
    return <ChoiceField {...field} choices={{ "": "Default", ...types }} />;
  }
  return (
    <TextField
      {...field}
      help={`The route accepts ${accepted.join(", ")}.`}
      suggestions={sendableTypes(accepted)}
      codec={OPTIONAL_TEXT}
      isCode
    />
  );
}

function BodyFields({ accepted }: { accepted: string[] }): ReactNode {
  const type = TEXT.write(useField("contentType").value) || defaultContentType(accepted);
  const language = takesValues(type) ? "json" : "text";
  return (
    <>
      <ContentType accepted={accepted} />
      <CodeField
        name="body"
        label="Body"
        language={language}
        minLines={5}
        help={bodyHelpOf(type)}
      />
    </>
  );
}

export function RequestFields({ route }: { route: RouteShape }): ReactNode {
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
