// Compares two values for a block's condition. The rules are JavaScript's loose ones, except for
// database values that those get wrong: decimals in strings, times and bytes.

import { bytesOf } from "../bytes";
import { microsecondsOf, parsePreciseDate } from "../precise-date";

export type Operator = "eq" | "neq" | "gt" | "gte" | "lt" | "lte" | "same";

/** An order is negative, zero or positive. Undefined means that JavaScript's rules apply. */
type Order = number | undefined;

/** The value is sign × 0.digits × 10^exponent, where `digits` has no zero at either end. */
interface Decimal {
  sign: number;
  digits: string;
  exponent: number;
}

const decimalText = /^([+-]?)(\d+)(?:\.(\d+))?(?:e([+-]?\d{1,4}))?$/i;

function toDecimal(value: unknown): Decimal | undefined {
  const type = typeof value;
  if (type !== "string" && type !== "number" && type !== "bigint") return undefined;
  const match = decimalText.exec(String(value));
  if (!match) return undefined;
  const [, sign, whole = "", fraction = "", power = "0"] = match;
  const all = whole + fraction;
  const start = all.search(/[1-9]/);
  if (start === -1) return { sign: 0, digits: "", exponent: 0 };
  let end = all.length;
  while (all[end - 1] === "0") end -= 1;
  const exponent = whole.length - start + Number(power);
  return { sign: sign === "-" ? -1 : 1, digits: all.slice(start, end), exponent };
}

function orderDecimals(leftValue: unknown, rightValue: unknown): Order {
  const left = toDecimal(leftValue);
  const right = left && toDecimal(rightValue);
  if (!left || !right) return undefined;
  if (left.sign !== right.sign) return left.sign - right.sign;
  if (left.exponent !== right.exponent) return left.sign * (left.exponent - right.exponent);
  if (left.digits === right.digits) return 0;
  return left.digits > right.digits ? left.sign : -left.sign;
}

function toDate(value: unknown): Date | undefined {
  if (value instanceof Date) return value;
  if (typeof value === "number") return new Date(value);
  return typeof value === "string" ? parsePreciseDate(value) : undefined;
}

function orderTimes(leftValue: unknown, rightValue: unknown): Order {
  const left = toDate(leftValue);
  const right = left && toDate(rightValue);
  if (!left || !right) return undefined;
  const difference = left.getTime() - right.getTime();
  return difference === 0 ? microsecondsOf(left) - microsecondsOf(right) : difference;
}

function orderBytes(leftValue: unknown, rightValue: unknown): Order {
  const left = bytesOf(leftValue);
  const right = left && bytesOf(rightValue);
  if (!left || !right) return undefined;
  const place = left.findIndex((byte, index) => byte !== right[index]);
  return place === -1 ? left.length - right.length : (left[place] ?? 0) - (right[place] ?? -1);
}

/** A number that a double cannot hold comes from a database as a BigInt or a decimal string. */
function isExactNumber(value: unknown): boolean {
  return typeof value === "bigint" || (typeof value === "string" && value.includes("."));
}

function orderOf(operator: Operator, left: unknown, right: unknown): Order {
  if (typeof left === "object" || typeof right === "object") {
    const hasDate = left instanceof Date || right instanceof Date;
    return hasDate ? orderTimes(left, right) : orderBytes(left, right);
  }
  if (typeof left === "string" && typeof right === "string") {
    // Two strings are equal only if they are identical: "007" is not "7".
    if (operator === "eq" || operator === "neq" || operator === "same") return undefined;
    return orderDecimals(left, right) ?? orderTimes(left, right);
  }
  if (operator === "same") {
    return isExactNumber(left) || isExactNumber(right) ? orderDecimals(left, right) : undefined;
  }
  return typeof left === typeof right ? undefined : orderDecimals(left, right);
}

/** The operands may be any values; they are typed as numbers so that `<` is accepted. */
function compareLoosely(operator: Operator, left: number, right: number): boolean {
  switch (operator) {
    case "eq":
      return left == right; // eslint-disable-line eqeqeq -- conditions are loose by definition
    case "neq":
      return !compareLoosely("eq", left, right);
    case "gt":
      return left > right;
    case "gte":
      return left >= right;
    case "lt":
      return left < right;
    case "lte":
      return left <= right;
    case "same":
      return left === right;
  }
}

export function compare(operator: Operator, left: unknown, right: unknown): boolean {
  const order = orderOf(operator, left, right);
  return order === undefined
    ? compareLoosely(operator, left as number, right as number)
    : compareLoosely(operator, order, 0);
}
