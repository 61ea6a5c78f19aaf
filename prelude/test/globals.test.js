import assert from "node:assert/strict";
import { test } from "node:test";
import { assertSameAsNode, runScript } from "./support/engine.js";

const scripts = [
  'return ["base64url", "base64", "hex"].map((to) => Buffer.from("ü??>~").toString(to))',
  'return [Buffer.from("w7w_Pz4", "base64url"), Buffer.byteLength("w7w_Pz4", "base64url")]',
  'const b = Buffer.alloc(4); b.write("_-8", 1, "base64url"); return [b, b.indexOf("_w", "base64url")]',
  'return [Buffer.from("base64url"), Buffer.isEncoding("base64url"), Buffer.alloc(3, "_w", "base64url")]',
  'return [btoa("\\xe9a"), atob(" 6WE ")]',
  'atob("*") /* throws */',
  'btoa("€") /* throws */',

  `const url = new URL("../b c?x=1#h", "HTTP://u:p@Example.com:80/a/");
   url.searchParams.append("y", "é &");
   return [url, url.origin, url.pathname, [...url.searchParams], URL.canParse("nope")]`,
  'new URL("/relative") /* throws */',
  `const query = new URLSearchParams({ b: 1, a: "x y" });
   query.sort();
   return [String(query), query.size, Object.fromEntries(query), query.getAll("a")]`,

  'return [...new TextEncoder().encode("a€😀\\ud800")]',
  'const to = new Uint8Array(6); return [new TextEncoder().encodeInto("a€😀", to), [...to]]',
  `const bytes = new Uint8Array([0xef, 0xbb, 0xbf, 0x61, 0xff]);
   return [{}, { ignoreBOM: true }].map((options) => new TextDecoder("UTF8", options).decode(bytes))`,
  'return new TextDecoder("iso-8859-15").decode(new Uint8Array([0xa4]).buffer)',
  `const decoder = new TextDecoder();
   const bytes = [...new TextEncoder().encode("\\ufeffa€😀"), 0xe2];
   const parts = bytes.map((byte) => decoder.decode(Uint8Array.of(byte), { stream: true }));
   return [...parts, decoder.decode()]`,
  'new TextDecoder("utf-8", { fatal: true }).decode(Uint8Array.of(0xff)) /* throws */',
  'new TextDecoder("nope") /* throws */',

  `const source = { date: new Date(5), map: new Map([[1, new Set([/a/g])]]), list: [1, , 3] };
   source.self = source;
   const copy = structuredClone(source);
   return [copy !== source, copy.self === copy, copy.date, String([...copy.map.get(1)]), 1 in copy.list]`,
  `const bytes = Uint8Array.of(1, 2, 3);
   const [whole, tail] = structuredClone([bytes, bytes.subarray(1)]);
   whole[1] = 9;
   return [[...bytes], [...tail]]`,
  `const error = structuredClone(new RangeError("a"));
   const data = structuredClone(JSON.parse('{"__proto__": 1}'));
   return [error instanceof RangeError, error.message, Object.keys(data)]`,
  "structuredClone({ f() {} }) /* throws */",

  `const blob = new Blob(["aé", Uint8Array.of(33), new Blob(["z"])], { type: "Text/Plain" });
   return [blob.size, blob.type, await blob.slice(-2).text(), (await blob.arrayBuffer()).byteLength]`,
  `const headers = new Headers({ B: " 1 ", a: 2 });
   headers.append("b", 3);
   return [[...headers], headers.get("B"), headers.get("c"), [...new Headers(headers).keys()]]`,
  'new Headers({ a: "b\\r\\nc: d" }) /* throws */',
  'new Headers({ "a b": 1 }) /* throws */',
  `const form = new FormData();
   for (const name of ["a", "b", "a"]) form.append(name, 1);
   form.set("a", 2);
   const fields = [...form];
   form.append("f", new Blob(["x"]));
   return [fields, form.get("f").name, form.has("c")]`,
  `const response = Response.json({ a: 1 }, { status: 404 });
   return [response.ok, [...response.headers], await response.clone().text(), await response.json()]`,
  'const response = new Response("a"); await response.text(); await response.text() /* throws */',
  `const controller = new AbortController(), seen = [];
   controller.signal.addEventListener("abort", (event) => seen.push(event.type));
   controller.abort();
   controller.abort("again");
   return [seen, controller.signal.reason.name, controller.signal instanceof AbortSignal]`,
];

for (const source of scripts) {
  test(`as in Node: ${source.replace(/\s+/g, " ")}`, () => assertSameAsNode(source));
}

test("a File shows its name, type and size as JSON", async () => {
  const file = await runScript('return new File(["abc"], "a.txt", { type: "text/plain" })');
  assert.deepEqual(file, { name: "a.txt", type: "text/plain", size: 3 });
});
