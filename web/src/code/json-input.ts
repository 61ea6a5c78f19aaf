import { type Json, parseJson } from "../api/json";

/** Returns the syntax error in the text, if any. Empty text is valid, and means no value. */
export function jsonErrorIn(text: string): string | undefined {
  try {
    readInput(text);
    return undefined;
  } catch (error) {
    return (error as Error).message;
  }
}

export function readInput(text = ""): Json | undefined {
  if (text.trim() === "") return undefined;
  try {
    return parseJson(text.trim());
  } catch (error) {
    throw new Error(`Not valid JSON: ${(error as Error).message}.`, { cause: error });
  }
}
