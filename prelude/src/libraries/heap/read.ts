// Turns the journal's text into values and changes, and numbers the objects as the writer did.
import { applyEdits } from "./apply";
import { constants, hole, isObject, type Change, type Kind, type Marker } from "./format";
import { arrayKind, bareKind, kindNamed, objectKind } from "./kinds";

interface Numbered {
  object: object;
  kind: Kind;
}

export class Reader {
  /** An object's number is its index. */
  readonly objects: Numbered[];

  constructor(scope: object) {
    this.objects = [{ object: scope, kind: bareKind }];
  }

  numbered(id: number): Numbered {
    const found = this.objects[id];
    if (!found) throw new Error(`The journal refers to object ${id}, which it does not hold`);
    return found;
  }

  readValue(text: string): unknown {
    return this.revive(JSON.parse(text));
  }

  readChanges(text: string): Change[] {
    const changes: Change[] = text === "" ? [] : JSON.parse(text);
    for (const change of changes) {
      const { set, append, splice, state } = change;
      for (const list of [change.delete, set, append, splice?.insert, state]) this.reviveAll(list);
    }
    return changes;
  }

  private reviveAll(list: unknown[] = []): unknown[] {
    for (let index = 0; index < list.length; index++) list[index] = this.revive(list[index]);
    return list;
  }

  /** Plain objects and arrays are those that JSON.parse made. */
  private revive(parsed: unknown): unknown {
    if (!isObject(parsed)) return parsed;
    if (Array.isArray(parsed)) {
      this.objects.push({ object: parsed, kind: arrayKind });
      this.reviveAll(parsed).forEach((item, index) => {
        if (item === hole) Reflect.deleteProperty(parsed, index);
      });
      return parsed;
    }
    if (Object.hasOwn(parsed, "$")) return this.reviveMarker(parsed as Marker);

    this.objects.push({ object: parsed, kind: objectKind });
    const fields = parsed as Record<string, unknown>;
    // An own `__proto__` hides the setter, so assigning is safe.
    for (const name of Object.keys(fields)) fields[name] = this.revive(fields[name]);
    return parsed;
  }

  private reviveMarker(marker: Marker): unknown {
    if (typeof marker.$ === "number") return this.numbered(marker.$).object;
    if (constants.has(marker.$)) return constants.get(marker.$);
    const args = this.reviveAll(marker.new);
    if (marker.$ === "BigInt") return BigInt(args[0] as string);

    const kind = kindNamed(marker.$);
    const object = kind.create(...args);
    this.objects.push({ object, kind });
    const content = this.reviveAll(marker.has);
    // Each shape takes the one edit that suits it.
    applyEdits(object, kind, { set: content, append: content, state: content });
    return object;
  }
}
