import { isObject, type Json } from "../api/json";
import type { Declarations, Shape } from "../api/types";

export const TEXT: Shape = { kind: "text" };
export const COMPUTED_TEXT: Shape = { kind: "text", scripts: "at_top" };
export const SCALAR: Shape = {
  kind: "either",
  parts: [TEXT, { kind: "number" }, { kind: "boolean" }],
};
export const COMPUTED_SCALAR: Shape = { ...SCALAR, scripts: "at_top" };

export function resolve(shape: Shape, declarations: Declarations): Shape {
  return shape.kind === "named"
    ? (declarations.shapes[shape.name ?? ""] ?? { kind: "any" })
    : shape;
}

export function takes(shape: Shape, kind: Shape["kind"]): boolean {
  if (shape.kind === "either") return (shape.parts ?? []).some((part) => takes(part, kind));
  return shape.kind === kind || shape.kind === "any";
}

export function isStructured(shape: Shape): boolean {
  return (["list", "map", "object", "named"] as const).some((kind) => takes(shape, kind));
}

/** Returns the initial value of a slot that cannot be left unset. */
export function blankOf(shape: Shape): Json {
  switch (shape.kind) {
    case "list":
      return [];
    case "map":
      return {};
    case "object": {
      const tags = (shape.fields ?? []).filter(
        (field) => field.required && field.shape.kind === "choice",
      );
      return Object.fromEntries(tags.map((field) => [field.name, blankOf(field.shape)]));
    }
    case "boolean":
      return false;
    case "choice":
      return shape.choices?.[0] ?? "";
    case "either":
      return blankOf(shape.parts?.[0] ?? TEXT);
    default:
      return "";
  }
}

/** The option of an `either` that suits the value best, chosen as the server chooses it. */
export function closestOption(options: Shape[], value: Json | undefined): Shape | undefined {
  const likeness = ({ kind, fields = [] }: Shape): number => {
    if (Array.isArray(value)) return Number(kind === "list");
    if (!isObject(value)) return Number(value !== undefined && !isStructured({ kind }));
    const isTagged = fields.some(
      ({ name, shape }) => shape.choices?.length === 1 && shape.choices[0] === value[name],
    );
    const shared = fields.filter(({ name }) => name in value).length;
    return isTagged ? Infinity : Number(kind === "object" || kind === "map") + shared;
  };
  const scores = options.map(likeness);
  return options[scores.indexOf(Math.max(...scores))];
}
