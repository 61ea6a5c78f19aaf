import { type ReactNode, useState } from "react";

import { type JsonObject, membersOf } from "../../api/json";
import type { FieldDeclaration } from "../../api/types";
import { ChoiceField, NumberField, SwitchField, TextField } from "../form/fields";
import { useField } from "../form/form";
import { OPTIONAL_TEXT, TEXT } from "../form/text-codecs";
import { pick } from "../form/values";

const LABELS: Record<string, string> = {
  url: "URL",
  host: "Host",
  port: "Port",
  database: "Database",
  username: "User",
  user: "User",
  password: "Password",
  pass: "Password",
  useSSL: "Use TLS",
  tls: "Use TLS",
  token: "Token",
  creds: "Credentials",
  servers: "Servers",
  path: "File",
  queryTimeoutMs: "Query timeout in ms",
  sendTimeoutMs: "Send timeout in ms",
  maxConnections: "Most connections",
  dlqSubject: "Dead letter subject",
};
const SECRETS = ["password", "pass", "token", "creds"];
const WIDE = ["url", "servers", "creds", "path"];
const SOURCES = { credentials: "Host and credentials", url: "A URL" };

/** The settings that count only with one `source`. */
const OF_SOURCE: Record<string, string[]> = {
  url: ["url"],
  credentials: ["host", "port", "database", "username", "password"],
};

function Setting({ place, field }: { place: string; field: FieldDeclaration }): ReactNode {
  const { name, shape, help } = field;
  const shared = { name: `${place}.${name}`, label: LABELS[name] ?? name, help };
  const text = TEXT.write(useField(shared.name).value);
  if (shape.kind === "boolean") return <SwitchField {...shared} />;
  if (shape.kind === "integer") {
    return <NumberField {...shared} placeholder={TEXT.write(field.default)} />;
  }
  return (
    <TextField
      {...shared}
      codec={OPTIONAL_TEXT}
      placeholder=" "
      rows={name === "creds" ? 2 : undefined}
      isCode={WIDE.includes(name)}
      isSecret={SECRETS.includes(name) && !text.startsWith("cfg:")}
    />
  );
}

interface ConnectionFieldsProps {
  name: "config" | "devConfig";
  fields: FieldDeclaration[];
}

/** One environment's settings, as the variant declares them. */
export function ConnectionFields({ name, fields }: ConnectionFieldsProps): ReactNode {
  const { value, set } = useField(name);
  const settings = membersOf(value);
  // The other source's settings are not saved, but they come back with it.
  const [setAside, putAside] = useState<JsonObject>({});
  if (fields.length === 0) return <p className="muted">It needs no settings.</p>;

  const hasSource = fields.some((field) => field.name === "source");
  const source = TEXT.write(settings.source) || (settings.url ? "url" : "credentials");
  function namesFor(chosen: string): string[] {
    const unused = hasSource ? OF_SOURCE[chosen === "url" ? "credentials" : "url"] : [];
    return fields.map((field) => field.name).filter((each) => !unused?.includes(each));
  }
  function chooseSource(chosen: string): void {
    putAside(pick(settings, OF_SOURCE[source] ?? []));
    set({ ...pick({ ...setAside, ...settings }, namesFor(chosen)), source: chosen });
  }
  const shown = fields.filter(
    (field) => field.name !== "source" && namesFor(source).includes(field.name),
  );

  return (
    <div className="connection-fields">
      {hasSource && (
        <div data-wide>
          <ChoiceField
            name={`${name}.source`}
            label="Connect with"
            choices={SOURCES}
            chosen={source}
            onChoose={chooseSource}
          />
        </div>
      )}
      {shown.map((field) => (
        <div
          key={field.name}
          data-wide={WIDE.includes(field.name) || field.shape.kind === "boolean"}
        >
          <Setting place={name} field={field} />
        </div>
      ))}
      <p className="field-about muted" data-wide>
        Type <code>cfg:KEY</code> in a field to read it from app config.
      </p>
    </div>
  );
}
