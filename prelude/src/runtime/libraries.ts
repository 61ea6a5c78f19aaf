import type { Host } from "../host";
import type { Importable, Libraries } from "../library";
import { host } from "../linked";

type LibraryBundle = (host: Host, libraries: Libraries, global: object) => unknown;

const loaded: Record<string, unknown> = Object.create(null);

/** Each library is evaluated when its property is first read. */
export const libraries = new Proxy(loaded, {
  get(_, name: string) {
    // Packages keep state on `globalThis`, which is frozen, so each gets an object derived from it.
    loaded[name] ??= (host.loadBundle(name) as LibraryBundle)(
      host,
      libraries,
      Object.create(globalThis),
    );
    return loaded[name];
  },
}) as unknown as Libraries;

/** Returns the namespace of a module that the compiler has accepted. */
export function loadModule(module: string): object | undefined {
  const name = module.split("/")[0] as keyof Libraries;
  return (libraries[name] as Importable).modules[module];
}
