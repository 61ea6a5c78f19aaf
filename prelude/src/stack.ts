/** An error made after an `await` has no frame of the script, so it borrows those of the call. */
export function withStackOf<Failure extends Error>(callSite: Error, error: Failure): Failure {
  error.stack = callSite.stack;
  return error;
}
