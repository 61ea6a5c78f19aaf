// Turns a plain object into a URL-encoded or multipart form.
import { bytesOf } from "../../bytes";
import { library } from "../../linked";
import { isPlainData, multipartType, refuseBody } from "./body";
import { FormData } from "./form-data";

type Field = [name: string, value: unknown];

/** A nested value gets a name such as `a[b]`, which Stripe, PHP and Rails understand. */
function fieldsOf(name: string, value: unknown): Field[] {
  if (value == null) return [];
  if (bytesOf(value)) return [[name, value]];
  const data: unknown = (value as { toJSON?(): unknown }).toJSON?.();
  if (typeof data === "string") return [[name, data]];
  if (typeof value === "object" && !isPlainData(value)) refuseBody(value);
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

export function toFormText(form: object): string {
  const fields = formFieldsOf(form);
  const file = fields.find(([, value]) => typeof value !== "string");
  if (file) throw new TypeError(`The field "${file[0]}" holds bytes, which need ${multipartType}`);
  return String(new (library("web").URLSearchParams)(fields));
}

export function toFormData(form: object): FormData {
  const { Blob } = library("blob");
  const data = new FormData();
  for (const [name, value] of formFieldsOf(form)) {
    data.append(name, bytesOf(value) && !(value instanceof Blob) ? new Blob([value]) : value);
  }
  return data;
}
