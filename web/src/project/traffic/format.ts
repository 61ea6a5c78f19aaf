import { durationText } from "../../ui/time";

export function countText(count: number): string {
  return count.toLocaleString();
}

/** Most routes answer within a millisecond, so this shows fractions of one. */
export function latencyText(milliseconds: number): string {
  if (milliseconds >= 10) return durationText(milliseconds);
  return `${milliseconds.toLocaleString(undefined, { maximumSignificantDigits: 2 })} ms`;
}

export function shareText(count: number, total: number): string {
  return (count / total).toLocaleString(undefined, {
    style: "percent",
    maximumSignificantDigits: 2,
  });
}
