// What a route's acceptedContentTypes mean for a request that is made here.

export const JSON_TYPE = "application/json";
export const FORM_TYPE = "application/x-www-form-urlencoded";
export const MULTIPART_TYPE = "multipart/form-data";

/** A request needs a concrete media type, so each range has an example. */
const EXAMPLES: Record<string, string> = {
  "*/*": JSON_TYPE,
  "application/*": JSON_TYPE,
  "audio/*": "audio/mpeg",
  "font/*": "font/woff2",
  "image/*": "image/png",
  "message/*": "message/rfc822",
  "model/*": "model/stl",
  "multipart/*": MULTIPART_TYPE,
  "text/*": "text/plain",
  "video/*": "video/mp4",
};

/** In lower case, and without parameters such as the charset. */
export function essenceOf(type: string): string {
  return type.replace(/;.*/s, "").trim().toLowerCase();
}

/** Whether it stands for many types, as `image/*` does. */
export function isRange(type: string): boolean {
  return essenceOf(type).endsWith("/*");
}

export function isJsonType(type: string): boolean {
  return /[/+]json$/.test(essenceOf(type));
}

export function isFormType(type: string): boolean {
  return [FORM_TYPE, MULTIPART_TYPE].includes(essenceOf(type));
}

/** A type to send for each that is accepted. */
export function sendableTypes(accepted: string[]): string[] {
  return [...new Set(accepted.map((type) => EXAMPLES[essenceOf(type)] ?? type))];
}

/** What a body is sent as until the person chooses. */
export function defaultContentType(accepted: string[]): string {
  const types = sendableTypes(accepted);
  return types.includes(JSON_TYPE) ? JSON_TYPE : (types[0] ?? JSON_TYPE);
}
