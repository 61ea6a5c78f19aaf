/** An error made after an `await` has none of the script's frames, so it gets the call site's. */
export function withStackOf<Failure extends Error>(callSite: Error, error: Failure): Failure {
  error.stack = callSite.stack;
  return error;
}
