// Short forms for finding things on a page, or within a part of one.

const named = (role) => (within, name) => within.getByRole(role, { name, exact: true });

export const button = named("button");
export const combobox = named("combobox");
export const group = named("group");
export const link = named("link");
export const tab = named("tab");
export const textbox = named("textbox");

/** A control of any role. A form's closed tabs may hold others with the same label. */
export const labelled = (within, label) =>
  within.getByLabel(label, { exact: true }).filter({ visible: true });

/** Waits until what `locator` finds holds the text. */
export const shows = (locator, text) => locator.filter({ hasText: text }).waitFor();
