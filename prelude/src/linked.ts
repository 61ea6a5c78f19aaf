// build.js wraps each bundle in a function, and these are its parameters.
import type { Host } from "./host";
import type { Libraries } from "./library";

declare const linkedHost: Host;
declare const linkedLibraries: Libraries;

export const host = linkedHost;

/** Returns another library, loading it if need be. The runtime itself uses `libraries` instead. */
export function library<Name extends keyof Libraries>(name: Name): Libraries[Name] {
  return linkedLibraries[name];
}
