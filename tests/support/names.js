let namesMade = 0;

/** A name that nothing else in this process has, so that tests can share a server. */
export function uniqueName(prefix) {
  namesMade += 1;
  return `${prefix}${namesMade}`;
}
