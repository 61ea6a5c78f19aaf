// Encodes any value as a body, for `httpClient`, the `httprequest` block and replies.

import { bytesOf } from "../../bytes";
import type { Bytes } from "../../host";
import { tagOf } from "../../tag";
import { Body, encodeBody, formType, isPlainData, multipartType, peek, refuseBody } from "./body";
import { FormData } from "./form-data";
import { toFormData, toFormText } from "./form-fields";
import { Headers } from "./headers";
import { Response } from "./response";

export interface Encoded {
  content: Bytes;
  headers: [string, string][];
  status?: number;
}

function isJsonText(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

function isEncodable(value: unknown): boolean {
  if (typeof value !== "object") return typeof value !== "function";
  return (
    value instanceof FormData || !!bytesOf(value) || String(value) !== `[object ${tagOf(value)}]`
  );
}

/** Returns the content to send, and sets `content-type` in `headers` if they have none. */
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
  if (!isValue && !isEncodable(data)) refuseBody(data);
  if (!type && (isValue || (typeof data === "string" && isJsonText(data)))) {
    headers.set("content-type", "application/json");
  }
  return encodeBody(isValue ? JSON.stringify(data) : data, headers);
}

/** `type` is the content type in the block's headers, or "". */
export function encodeRequestBody(body: unknown, type: string): Encoded {
  const headers = new Headers(type === "" ? {} : { "content-type": type });
  const content = encodeData(body, headers) ?? "";
  return { content, headers: [...headers] };
}

/** Another server's headers are not passed on, since they hold its cookies and its encoding. */
export function encodeReplyBody(body: unknown): Encoded | undefined {
  // An error's message may be private, so an error is sent as its JSON, which is `{}`.
  if (body instanceof Error) return undefined;
  const encoded = encodeRequestBody(body, "");
  if (!(body instanceof Response)) return encoded;
  if (!(body.status >= 200 && body.status <= 599)) {
    throw new RangeError(`A reply cannot have the status ${body.status}`);
  }
  const headers = body.url === "" ? [...body.headers] : encoded.headers;
  return { content: encoded.content, headers, status: body.status };
}
