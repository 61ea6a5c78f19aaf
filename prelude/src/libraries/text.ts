import { bytesOf, joinBytes } from "../bytes";
import { host } from "../linked";

/** The web standard gives these labels other meanings than the host does. */
const encodingsByLabel = new Map([
  ["utf8", "utf-8"],
  ["utf-16", "utf-16le"],
  ["ascii", "windows-1252"],
  ["us-ascii", "windows-1252"],
  ["latin1", "windows-1252"],
  ["iso-8859-1", "windows-1252"],
]);

const characterBytesMax = 4;
const noBytes = new Uint8Array();

function isContinuationByte(byte: number | undefined): boolean {
  return byte !== undefined && (byte & 0xc0) === 0x80;
}

class TextEncoder {
  get encoding(): string {
    return "utf-8";
  }

  encode(text: unknown = ""): Uint8Array {
    return host.encodeUtf8(String(text));
  }

  encodeInto(text: string, target: Uint8Array): { read: number; written: number } {
    const bytes = this.encode(text);
    let written = Math.min(bytes.length, target.length);
    while (isContinuationByte(bytes[written])) written--;
    const fitting = bytes.subarray(0, written);
    target.set(fitting);
    return { read: host.decodeText(fitting, "utf-8", false).length, written };
  }
}

class TextDecoder {
  readonly encoding: string;
  readonly fatal: boolean;
  readonly ignoreBOM: boolean;
  /** The start of a character that the previous chunk of a stream cut short. */
  #pendingBytes: Uint8Array = noBytes;
  #atStart = true;

  constructor(label: unknown = "utf-8", options?: { fatal?: unknown; ignoreBOM?: unknown }) {
    const name = String(label).trim().toLowerCase();
    this.encoding = encodingsByLabel.get(name) ?? name;
    this.fatal = Boolean(options?.fatal);
    this.ignoreBOM = Boolean(options?.ignoreBOM);
    try {
      host.decodeText(noBytes, this.encoding, false);
    } catch {
      throw new RangeError(`The "${name}" encoding is not supported`);
    }
  }

  decode(chunk: unknown = noBytes, options?: { stream?: unknown }): string {
    const given = bytesOf(chunk);
    if (!given) throw new TypeError("decode takes an ArrayBuffer, a typed array or a DataView");
    const bytes = this.#pendingBytes.length > 0 ? joinBytes([this.#pendingBytes, given]) : given;
    const end = options?.stream ? this.#endOfWholeCharacters(bytes) : bytes.length;
    const stripsBom = this.#atStart && !this.ignoreBOM;
    this.#pendingBytes = new Uint8Array(bytes.subarray(end));
    this.#atStart = !options?.stream || (this.#atStart && end === 0);

    const text = this.#decodeWhole(bytes.subarray(0, end));
    return stripsBom ? text.replace(/^\uFEFF/, "") : text;
  }

  #decodeWhole(bytes: Uint8Array): string {
    try {
      return host.decodeText(bytes, this.encoding, this.fatal);
    } catch {
      throw new TypeError(`The encoded data was not valid for encoding ${this.encoding}`);
    }
  }

  #endOfWholeCharacters(bytes: Uint8Array): number {
    const earliest = Math.max(bytes.length - characterBytesMax + 1, 0);
    for (let end = bytes.length; end >= earliest; end--) {
      const text = host.decodeText(bytes.subarray(0, end), this.encoding, false);
      if (!text.endsWith("\uFFFD")) return end;
    }
    return earliest;
  }
}

export default { TextDecoder, TextEncoder };
