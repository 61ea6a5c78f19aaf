import type { Named } from "../../api/types";
import { titleOf } from "../../model/naming";

/** Each value with the words that people see. The value "" stands for none. */
export type Choices = Record<string, string>;

/** The entries of a table as choices. */
export function titlesOf(
  table: Record<string, { title: string }>,
  names = Object.keys(table),
): Choices {
  return Object.fromEntries(names.map((name) => [name, table[name]?.title ?? name]));
}

export function namesById(items: Named[] = []): Choices {
  return Object.fromEntries(items.map(({ id, name }) => [id, name]));
}

/** A custom block goes by its label. */
export function titlesById(items: (Named & { label?: string })[] = []): Choices {
  return Object.fromEntries(items.map((item) => [item.id, titleOf(item)]));
}
