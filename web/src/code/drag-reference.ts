import { isObject, toJsonText, tryParseJson } from "../api/json";
import type { Reference } from "./references";

const DRAGGED_TYPE = "application/x-easel-reference";

export function startDragging(transfer: DataTransfer, reference: Reference): void {
  transfer.setData(DRAGGED_TYPE, toJsonText(reference));
  transfer.setData("text/plain", reference.template ?? reference.expression ?? "");
  transfer.effectAllowed = "copy";
}

export function isDraggingReference(transfer: DataTransfer): boolean {
  return transfer.types.includes(DRAGGED_TYPE);
}

export function droppedReference(transfer: DataTransfer | null): Reference | undefined {
  const reference = tryParseJson(transfer?.getData(DRAGGED_TYPE) ?? "");
  return isObject(reference) ? reference : undefined;
}
