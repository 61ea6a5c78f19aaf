// Makes edits. The object may lack earlier ones, so no position in it is taken for granted.
import { bytesOf } from "../../bytes";
import { fromBase64, hole, type Edits, type Kind } from "./format";

export function applyEdits(object: object, kind: Kind, edits: Edits): void {
  switch (kind.shape) {
    case "fields":
      for (const name of edits.delete ?? []) Reflect.deleteProperty(object, name as string);
      forEachPair(edits.set, (name, value) => setField(object, name as string, value));
      break;
    case "list":
      editList(object as unknown[], edits);
      break;
    case "map": {
      const map = object as Map<unknown, unknown>;
      for (const key of edits.delete ?? []) map.delete(key);
      forEachPair(edits.set, (key, value) => map.set(key, value));
      break;
    }
    case "set": {
      const set = object as Set<unknown>;
      for (const member of edits.delete ?? []) set.delete(member);
      for (const member of edits.append ?? []) set.add(member);
      break;
    }
    case "bytes":
      editBytes(bytesOf(object) as Uint8Array, edits);
      break;
    case "state":
      if (edits.state) kind.setState?.(object, edits.state);
  }
}

function forEachPair(pairs: unknown[] = [], use: (key: unknown, value: unknown) => void): void {
  for (let index = 0; index < pairs.length; index += 2) use(pairs[index], pairs[index + 1]);
}

/** Assigning would call setters, such as that of `__proto__`. */
function setField(object: object, name: string, value: unknown): void {
  const added = { value, writable: true, enumerable: true, configurable: true };
  Reflect.defineProperty(object, name, Object.hasOwn(object, name) ? { value } : added);
}

function setItem(list: unknown[], index: number, item: unknown): void {
  list[index] = item;
  if (item === hole) Reflect.deleteProperty(list, index);
}

function editList(list: unknown[], { set, append = [], splice }: Edits): void {
  forEachPair(set, (index, item) => setItem(list, index as number, item));
  for (const item of append) setItem(list, list.length, item);
  if (!splice) return;

  // Not `list.splice(...insert)`, which has a limit on its arguments and makes no holes.
  const tail = list.splice(splice.at).slice(splice.remove);
  for (const item of splice.insert) setItem(list, list.length, item);
  for (let index = 0; index < tail.length; index++) {
    setItem(list, list.length, index in tail ? tail[index] : hole);
  }
}

function editBytes(target: Uint8Array, { bytes }: Edits): void {
  if (!bytes) return;
  const room = target.subarray(bytes.at);
  room.set(fromBase64(bytes.base64).subarray(0, room.length));
}
