import assert from "node:assert/strict";
import { test } from "node:test";
import { assertSameAsNode, runScript } from "./support/engine.js";

const scripts = [
  'return ["md5", "SHA256", "sha512"].map((name) => crypto.createHash(name).update("é").digest("hex"))',
  'return crypto.createHash("sha1").digest()',
  `const part = Buffer.from("ab");
   const hash = crypto.createHash("sha256").update(part).update("ff00", "hex").update("é");
   part.fill(0);
   return [hash.copy().update(new Uint16Array([1])).digest("base64"), hash.digest("base64url")]`,
  'const hash = crypto.createHash("md5"); hash.digest(); hash.update("a") /* throws */',
  'crypto.createHash("md5").update({}) /* throws */',
  'crypto.createHash("nope").digest() /* throws */',
  'return ["k", Buffer.from("k")].map((key) => crypto.createHmac("sha256", key).update("a").digest("hex"))',
  'crypto.createHmac("sha256", undefined) /* throws */',
  'return crypto.pbkdf2Sync("pw", Buffer.from("salt"), 10, 20, "sha256").toString("hex")',
  'return new Promise((done) => crypto.pbkdf2("pw", "s", 2, 8, "sha1", (...args) => done(args[1])))',
  'crypto.pbkdf2Sync("pw", "s", 0, 8, "sha1") /* throws */',
  'crypto.pbkdf2Sync("pw", "s", 1, 8) /* throws */',
  'return [undefined, { N: 16, r: 2, p: 3 }].map((options) => crypto.scryptSync("pw", "s", 8, options))',
  'return new Promise((done) => crypto.scrypt("pw", "s", 8, { cost: 4 }, (...args) => done(args[1])))',
  'return ["ab", "ac"].map((text) => crypto.timingSafeEqual(Buffer.from("ab"), Buffer.from(text)))',
  "crypto.timingSafeEqual(Buffer.alloc(1), Buffer.alloc(2)) /* throws */",
  'crypto.timingSafeEqual("a", "a") /* throws */',
  "return [Buffer.isBuffer(crypto.randomBytes(3)), crypto.randomBytes(3).length]",
  "crypto.randomBytes(-1) /* throws */",
  "crypto.randomInt(3, 3) /* throws */",
  "return [...new Set(Array.from({ length: 500 }, () => crypto.randomInt(-1, 2)))].sort()",
  "return new Promise((done) => crypto.randomInt(1, (...args) => done([args[1]])))",
  "return crypto.getRandomValues(new Uint32Array(8)).some((word) => word > 0xffff)",
  'return Buffer.from(await crypto.subtle.digest("SHA-256", new TextEncoder().encode("a")))',
];

for (const source of scripts) {
  test(`as in Node: ${source.replace(/\s+/g, " ")}`, () => assertSameAsNode(source));
}

test("UUIDs are version 4 and differ", async () => {
  const ids = await runScript("return Array.from({ length: 50 }, crypto.randomUUID)");
  assert.equal(new Set(ids).size, 50);
  for (const id of ids) {
    assert.match(id, /^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/);
  }
});

test("the module is the global", async () => {
  const source = `
    import whole, { hash } from "node:crypto";
    return [whole === crypto, hash("md5", "")];`;
  assert.deepEqual(await runScript(source), [true, "d41d8cd98f00b204e9800998ecf8427e"]);
});
