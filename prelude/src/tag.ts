/**
 * Returns `"Map"`, `"URL"` and so on. Unlike `instanceof`, this does not load the class's library.
 */
export function tagOf(value: unknown): string {
  return Object.prototype.toString.call(value).slice("[object ".length, -1);
}
