// Validates options strictly, because a misspelt or empty one would silently turn off a check.
import { tagOf } from "../../tag";
import { parseSpan } from "./time";
import type { Claims } from "./token";

export interface OptionType {
  description: string;
  accepts(value: unknown): boolean;
}

/** A `Map` or a promise is not a plain object, because it would be read as an empty one. */
export function isPlainObject(value: unknown): value is Claims {
  return tagOf(value) === "Object";
}

export const text: OptionType = {
  description: "non-empty text",
  accepts: (value) => typeof value === "string" && value.trim() !== "",
};

export const pattern: OptionType = {
  description: "non-empty text or a RegExp",
  accepts: (value) => value instanceof RegExp || text.accepts(value),
};

/** A flag may be `undefined`, because turning one off never weakens a check. */
export const flag: OptionType = {
  description: "true or false",
  accepts: (value) => value === undefined || typeof value === "boolean",
};

/** App config often holds a number as text. */
export const seconds: OptionType = {
  description: "a number of seconds, 0 or more",
  accepts(value) {
    const amount = text.accepts(value) ? Number(value) : value;
    return typeof amount === "number" && Number.isFinite(amount) && amount >= 0;
  },
};

export const span: OptionType = {
  description: 'seconds, or a span such as "15m" or "7d"',
  accepts: (value) => !Number.isNaN(parseSpan(value)),
};

export const object: OptionType = { description: "an object", accepts: isPlainObject };

export function oneOrMore({ description, accepts }: OptionType): OptionType {
  return {
    description: `${description}, or a list of at least one such value`,
    accepts: (value) =>
      Array.isArray(value) ? value.length > 0 && [...value].every(accepts) : accepts(value),
  };
}

/** The error messages leave out the option's value, because it may be a secret. */
export function readOptions<Options>(
  caller: string,
  given: unknown,
  types: Record<keyof Options & string, OptionType>,
): Options {
  const options = given ?? {};
  if (!isPlainObject(options)) throw new TypeError(`${caller}: the options must be an object`);
  for (const name in options) {
    if (!Object.hasOwn(types, name)) {
      const known = Object.keys(types).join(", ");
      throw new TypeError(`${caller} has no option "${name}". It has: ${known}.`);
    }
    const type = types[name as keyof typeof types];
    if (type.accepts(options[name])) continue;
    const absence = options[name] == null ? `, but is ${options[name]}` : "";
    throw new TypeError(`${caller}: "${name}" must be ${type.description}${absence}`);
  }
  return options as Options;
}
