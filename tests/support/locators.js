// Short forms for finding things on a page, or within a part of one.

export const button = (within, name) => within.getByRole("button", { name, exact: true });

export const tab = (within, name) => within.getByRole("tab", { name, exact: true });

/** Waits until what `locator` finds holds the text. */
export const shows = (locator, text) => locator.filter({ hasText: text }).waitFor();
