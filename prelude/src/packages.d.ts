/** core-js has no types. Its pure build collects here what the imported modules define. */
declare module "core-js-pure/internals/path" {
  const web: {
    DOMException: new (message: string, name: string) => Error;
    URL: new (url: string, base?: string) => { href: string };
    URLSearchParams: new (init: string | object) => Iterable<[string, string]>;
    atob(base64: string): string;
    btoa(latin1: string): string;
  };
  export default web;
}

/** The prelude only passes this package on to scripts, so it needs no types. */
declare module "underscore";
