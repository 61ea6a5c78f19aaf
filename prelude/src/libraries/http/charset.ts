import { library } from "../../linked";

const charsetParameter = /;\s*charset\s*=\s*"?([^\s";]+)/i;

/** Decodes by the charset that the type declares. A missing or unknown one means UTF-8. */
export function decodeAs(contentType: string | null, bytes: Uint8Array): string {
  const { TextDecoder } = library("text");
  try {
    return new TextDecoder(charsetParameter.exec(contentType ?? "")?.[1]).decode(bytes);
  } catch {
    return new TextDecoder().decode(bytes);
  }
}
