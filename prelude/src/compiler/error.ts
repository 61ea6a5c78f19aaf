/** An error in the user's script. `position` is an offset into its source. */
export class CompileError extends Error {
  constructor(
    message: string,
    readonly position: number,
  ) {
    super(message);
  }
}
