// A service that gives its contacts a page at a time, and the loop that reads them.

import { randomBytes } from "node:crypto";

import { block } from "../tests/support/chains.js";
import { sendJson, startMock } from "../tests/support/index.js";
import { loop } from "../tests/support/runs.js";

export const PAGE_CONTACTS = 500;
export const NOTES_CHARS = 1100;

/** About 1.2 KB as JSON. */
const contact = (id) => ({
  id,
  name: `Contact number ${id}`,
  email: `contact${id}@example.test`,
  // Random, since repeated text would take almost no room once compressed.
  notes: randomBytes(NOTES_CHARS / 2).toString("hex"),
});

/** `GET /?page=0` gives the contacts from the id 0. */
export function startContacts() {
  return startMock(({ query }, response) => {
    const first = Number(query.get("page")) * PAGE_CONTACTS;
    const page = Array.from({ length: PAGE_CONTACTS }, (_, index) => contact(first + index));
    sendJson(response, page);
  });
}

/** A loop that gives each page's answer to `chain`, until `count` contacts are read. */
export function forEachPage({ url }, count, chain) {
  const getPage = block("httprequest", { url: `js: return "${url}/?page=" + input` });
  return loop(count / PAGE_CONTACTS, [getPage, ...chain]);
}
