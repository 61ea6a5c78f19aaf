import { bytesOf, joinBytes } from "../../bytes";
import { host, library } from "../../linked";
import type { File } from "../blob";
import { Entries } from "./entries";

type Field = [name: string, value: string | File];

const boundaryRandomBytes = 16;

/** Any binary value becomes a file. Browsers turn a typed array into text, which corrupts it. */
function toField(name: unknown, value: unknown, filename: unknown): Field {
  if (!bytesOf(value)) return [String(name), String(value)];
  const { File } = library("blob");
  if (value instanceof File && filename === undefined) return [String(name), value];
  return [String(name), new File([value], filename ?? "blob", value as { type?: string })];
}

export class FormData extends Entries<string | File> {
  #fields: Field[] = [];

  append(name: unknown, value: unknown, filename?: unknown): void {
    this.#fields.push(toField(name, value, filename));
  }

  set(name: unknown, value: unknown, filename?: unknown): void {
    const field = toField(name, value, filename);
    const position = this.#fields.findIndex(([other]) => other === field[0]);
    this.delete(name);
    this.#fields.splice(position < 0 ? this.#fields.length : position, 0, field);
  }

  get(name: unknown): string | File | null {
    return this.getAll(name)[0] ?? null;
  }

  getAll(name: unknown): (string | File)[] {
    return this.#fields.filter(([other]) => other === String(name)).map(([, value]) => value);
  }

  has(name: unknown): boolean {
    return this.get(name) !== null;
  }

  delete(name: unknown): void {
    this.#fields = this.#fields.filter(([other]) => other !== String(name));
  }

  *entries(): IterableIterator<Field> {
    for (const field of this.#fields) yield [...field];
  }

  get [Symbol.toStringTag](): string {
    return "FormData";
  }
}

function withCrlf(text: string): string {
  return text.replace(/\r\n?|\n/g, "\r\n");
}

function quote(name: string): string {
  return `"${name.replace(/["\r\n]/g, encodeURIComponent)}"`;
}

function encodeField([name, value]: Field): unknown[] {
  const disposition = `Content-Disposition: form-data; name=${quote(withCrlf(name))}`;
  if (typeof value === "string") {
    return [`${disposition}\r\n\r\n`, withCrlf(value)];
  }
  const type = value.type || "application/octet-stream";
  return [`${disposition}; filename=${quote(value.name)}\r\nContent-Type: ${type}\r\n\r\n`, value];
}

export function encodeMultipart(form: FormData): { content: Uint8Array; type: string } {
  const digits = Array.from(host.randomBytes(boundaryRandomBytes), (byte) => byte.toString(16));
  const boundary = `easel-${digits.join("")}`;
  const parts = [...form].flatMap((field) => [`--${boundary}\r\n`, ...encodeField(field), "\r\n"]);
  parts.push(`--${boundary}--\r\n`);
  return {
    content: joinBytes(parts.map((part) => bytesOf(part) ?? host.encodeUtf8(String(part)))),
    type: `multipart/form-data; boundary=${boundary}`,
  };
}
