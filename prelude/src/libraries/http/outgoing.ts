// Bodies that are made of data: those of `httpClient`, of the `httprequest` block and of replies.

import { bytesOf } from "../../bytes";
import type { Bytes } from "../../host";
import { library } from "../../linked";
import { tagOf } from "../../tag";
import { Body, encodeBody, formType, isPlainData, multipartType, peek } from "./body";
import { FormData } from "./form-data";
import { Headers } from "./headers";
import { Response } from "./response";

export interface Encoded {
  content: Bytes;
  headers: [string, string][];
  status?: number;
}

type Field = [name: string, value: unknown];

function isJsonText(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** Nested values get brackets, as Stripe, PHP and Rails read them. */
function fieldsOf(name: string, value: unknown): Field[] {
  if (value == null) return [];
  if (bytesOf(value)) return [[name, value]];
  const data: unknown = (value as { toJSON?(): unknown }).toJSON?.();
  if (typeof data === "string") return [[name, data]];
  if (typeof value === "object" && !isPlainData(value)) refuse(value);
  if (!isPlainData(value)) return [[name, String(value)]];
  return Object.entries(value).flatMap(([key, inner]) => fieldsOf(`${name}[${key}]`, inner));
}

/** A list of plain values repeats its name, as an HTML form does. */
function formFieldsOf(form: object): Field[] {
  return Object.entries(form).flatMap(([name, value]) =>
    Array.isArray(value) && !value.some(isPlainData)
      ? value.flatMap((item) => fieldsOf(name, item))
      : fieldsOf(name, value),
  );
}

function toFormText(form: object): string {
  const fields = formFieldsOf(form);
  const file = fields.find(([, value]) => typeof value !== "string");
  if (file) throw new TypeError(`The field "${file[0]}" holds bytes, which need ${multipartType}`);
  return String(new (library("web").URLSearchParams)(fields));
}

function toFormData(form: object): FormData {
  const { Blob } = library("blob");
  const data = new FormData();
  for (const [name, value] of formFieldsOf(form)) {
    data.append(name, bytesOf(value) && !(value instanceof Blob) ? new Blob([value]) : value);
  }
  return data;
}

function refuse(value: unknown): never {
  const kind = typeof value === "function" ? "function" : tagOf(value);
  throw new TypeError(
    `A body cannot be made of this ${kind}. Give a list, a plain object, text or bytes.`,
  );
}

function isCarriedWhole(value: unknown): boolean {
  if (typeof value !== "object") return typeof value !== "function";
  return (
    value instanceof FormData || !!bytesOf(value) || String(value) !== `[object ${tagOf(value)}]`
  );
}

/** Gives what goes on the wire, and names its type in `headers` unless they have one. */
export function encodeData(data: unknown, headers: Headers): Bytes | undefined {
  const type = headers.get("content-type")?.toLowerCase();
  if (isPlainData(data) && type?.startsWith(formType)) return toFormText(data);
  if (isPlainData(data) && type === multipartType) return encodeBody(toFormData(data), headers);
  if (data instanceof Body) {
    const ownType = data.headers.get("content-type");
    if (!type && ownType) headers.set("content-type", ownType);
    return data[peek]();
  }

  const isValue = isPlainData(data) || typeof data === "number" || typeof data === "boolean";
  if (!isValue && !isCarriedWhole(data)) refuse(data);
  if (!type && (isValue || (typeof data === "string" && isJsonText(data)))) {
    headers.set("content-type", "application/json");
  }
  return encodeBody(isValue ? JSON.stringify(data) : data, headers);
}

/** `type` is the one that the block's headers give, or "". */
export function encodeRequestBody(body: unknown, type: string): Encoded {
  const headers = new Headers(type === "" ? {} : { "content-type": type });
  const content = encodeData(body, headers) ?? "";
  return { content, headers: [...headers] };
}

/** Another server's headers are not passed on, since they hold its cookies and its encoding. */
export function encodeReplyBody(body: unknown): Encoded | undefined {
  // An error's message may be private, so it keeps its empty JSON.
  if (body instanceof Error) return undefined;
  const encoded = encodeRequestBody(body, "");
  if (!(body instanceof Response)) return encoded;
  if (!(body.status >= 200 && body.status <= 599)) {
    throw new RangeError(`A reply cannot have the status ${body.status}`);
  }
  const headers = body.url === "" ? [...body.headers] : encoded.headers;
  return { content: encoded.content, headers, status: body.status };
}
