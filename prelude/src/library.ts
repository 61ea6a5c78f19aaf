/** Each entry of `libraries/` is a bundle of its own, evaluated when it is first used. */
export interface Libraries {
  blob: typeof import("./libraries/blob").default;
  buffer: typeof import("./libraries/buffer").default;
  clone: typeof import("./libraries/clone").default;
  connections: typeof import("./libraries/connections").default;
  crypto: typeof import("./libraries/crypto").default;
  dayjs: Importable;
  heap: typeof import("./libraries/heap").default;
  http: typeof import("./libraries/http").default;
  jwt: typeof import("./libraries/jwt").default;
  markup: typeof import("./libraries/markup").default;
  testing: typeof import("./libraries/testing").default;
  text: typeof import("./libraries/text").default;
  underscore: Importable;
  web: typeof import("./libraries/web").default;
  zod: Importable;
}

/** A library that scripts import. Its name is the first segment of each of its modules' names. */
export interface Importable {
  modules: Record<string, object>;
}
