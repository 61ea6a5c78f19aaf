// The classes whose instances a journal can hold.
import { library } from "../../linked";
import { tagOf } from "../../tag";
import { dayjsKind } from "./dayjs";
import { errorKind } from "./errors";
import { fromBase64, type Kind } from "./format";

export const objectKind: Kind = { name: "Object", shape: "fields", create: () => ({}) };
export const arrayKind: Kind = { name: "Array", shape: "list", create: () => [] };
export const bareKind: Kind = { name: "Bare", shape: "fields", create: () => Object.create(null) };
const mapKind: Kind = { name: "Map", shape: "map", create: () => new Map() };
const setKind: Kind = { name: "Set", shape: "set", create: () => new Set() };

const dateKind: Kind = {
  name: "Date",
  shape: "state",
  create: () => new Date(0),
  setState: (date: Date, [time]: [number]) => date.setTime(time),
};

const regExpKind: Kind = {
  name: "RegExp",
  shape: "state",
  create: (source: string, flags: string) => new RegExp(source, flags),
  setState: (pattern: RegExp, [index]: [number]) => (pattern.lastIndex = index),
};

const urlKind: Kind = {
  name: "URL",
  shape: "state",
  create: () => new (library("web").URL)("about:blank"),
  setState: (url: { href: string }, [href]: [string]) => (url.href = href),
};

interface SearchParams extends Iterable<[string, string]> {
  append(name: string, value: string): void;
  delete(name: string): void;
}

const searchParamsKind: Kind = {
  name: "URLSearchParams",
  shape: "state",
  create: () => new (library("web").URLSearchParams)(""),
  setState(params: SearchParams, [query]: [string]) {
    const { URLSearchParams } = library("web");
    for (const [name] of [...params]) params.delete(name);
    for (const [name, value] of new URLSearchParams(query)) params.append(name, value);
  },
};

const blobKind: Kind = {
  name: "Blob",
  shape: "state",
  create: (base64: string, type: string) =>
    new (library("blob").Blob)([fromBase64(base64)], { type }),
};

const fileKind: Kind = {
  name: "File",
  shape: "state",
  create: (base64: string, type: string, name: string, lastModified: number) =>
    new (library("blob").File)([fromBase64(base64)], name, { type, lastModified }),
};

function bytesKind(name: string, wrap: (buffer: ArrayBuffer) => object): Kind {
  return { name, shape: "bytes", create: (base64: string) => wrap(fromBase64(base64).buffer) };
}

const bufferKind = bytesKind("Buffer", (buffer) => library("buffer").Buffer.from(buffer));

const kindsByPrototype = new Map<object | null, Kind>([
  [Object.prototype, objectKind],
  [Array.prototype, arrayKind],
  [null, bareKind],
  [Map.prototype, mapKind],
  [Set.prototype, setKind],
  [Date.prototype, dateKind],
  [RegExp.prototype, regExpKind],
  [ArrayBuffer.prototype, bytesKind("ArrayBuffer", (buffer) => buffer)],
]);

const viewNames = `
  BigInt64Array BigUint64Array DataView Float16Array Float32Array Float64Array Int16Array Int32Array
  Int8Array Uint16Array Uint32Array Uint8Array Uint8ClampedArray`;

for (const name of viewNames.trim().split(/\s+/)) {
  const View: new (buffer: ArrayBuffer) => object = Reflect.get(globalThis, name);
  const kind = bytesKind(name, (buffer) => new View(buffer));
  kindsByPrototype.set(View.prototype, kind);
}

const otherKinds = [
  errorKind,
  dayjsKind,
  bufferKind,
  urlKind,
  searchParamsKind,
  blobKind,
  fileKind,
];
const kindsByName = new Map(
  [...kindsByPrototype.values(), ...otherKinds].map((kind) => [kind.name, kind]),
);

export function kindNamed(name: string): Kind {
  const kind = kindsByName.get(name);
  if (!kind) throw new Error(`The journal holds a value of the unknown kind ${name}`);
  return kind;
}

/** Asks a library only about a value that claims to be from it, so that none loads in vain. */
function libraryKindOf(value: object, prototype: object): Kind | undefined {
  if ("$isDayjsObject" in value) return dayjsKind;
  if ("_isBuffer" in value) {
    return prototype === library("buffer").Buffer.prototype ? bufferKind : undefined;
  }
  const tag = tagOf(value);
  if (tag === "URL" || tag === "URLSearchParams") {
    return prototype === library("web")[tag].prototype ? kindNamed(tag) : undefined;
  }
  if (tag === "Blob" || tag === "File") {
    return prototype === library("blob")[tag].prototype ? kindNamed(tag) : undefined;
  }
  return undefined;
}

/** Undefined for an instance of any other class. A proxy may throw. */
export function kindOf(value: object): Kind | undefined {
  const prototype: object = Object.getPrototypeOf(value);
  const kind = kindsByPrototype.get(prototype);
  if (kind) return kind;
  return value instanceof Error ? errorKind : libraryKindOf(value, prototype);
}
