// A route that checks its callers' tokens. prelude/test/jwt.test.js has each rule.

import assert from "node:assert/strict";
import { createHmac, generateKeyPairSync, sign } from "node:crypto";
import { after, test } from "node:test";

import { chainRunner, returns } from "../support/chains.js";
import { startEasel } from "../support/index.js";

const easel = await startEasel();
after(() => easel.stop());
const { output, failure } = chainRunner(easel);

const encode = (part) => Buffer.from(JSON.stringify(part)).toString("base64url");

function tokenOf(claims, header = {}) {
  const signed = `${encode({ alg: "HS256", ...header })}.${encode(claims)}`;
  return `${signed}.${createHmac("sha256", "key").update(signed).digest("base64url")}`;
}

function verify(token, options, key = "key") {
  return output([returns(`jwt.verify(input.token, input.key, ${options})`)], {
    body: { token, key },
  });
}

test("a token that meets every option is let in", async () => {
  const payload = { aud: "shop", iss: "login" };
  const verdict = await verify(tokenOf(payload), '{ audience: /^shop$/, issuer: ["login"] }');
  assert.deepEqual(verdict, { success: true, payload });
});

const FOR_ANOTHER = tokenOf({ aud: "another" });

for (const [what, token, options, reason] of [
  ["a misspelt option", FOR_ANOTHER, '{ aud: "shop" }', /"aud".*audience/],
  ["an audience from a missing key", FOR_ANOTHER, '{ audience: getConfig("AUD") }', /audience/],
  ["options that were not awaited", FOR_ANOTHER, 'Promise.resolve({ audience: "a" })', /object/],
  ["an unknown critical header", tokenOf({}, { crit: ["ext"], ext: 1 }), "{}", /crit/],
  ["a flag given as text", tokenOf({}), '{ ignoreExpiration: "false" }', /ignoreExpiration/],
  ["an iat in milliseconds", tokenOf({ iat: Date.now() }), '{ maxAge: "1h" }', /iat/],
  ["another audience", FOR_ANOTHER, '{ audience: "shop" }', /audience/],
  ["an expired token", tokenOf({ exp: 1 }), "{}", /expired/],
  ["a changed token", `${tokenOf({})}A`, "{}", /signature/],
  ["no token", "", "{}", /provided/],
]) {
  test(`jwt.verify fails for ${what}, and says why`, async () => {
    const verdict = await verify(token, options);
    assert.deepEqual([verdict.success, verdict.payload], [false, null]);
    assert.match(verdict.reason, reason);
  });
}

test("jwt.verify refuses a short RSA key", async () => {
  const { privateKey, publicKey } = generateKeyPairSync("rsa", { modulusLength: 1024 });
  const signed = `${encode({ alg: "RS256" })}.${encode({})}`;
  const token = `${signed}.${sign("sha256", Buffer.from(signed), privateKey).toString("base64url")}`;
  const verdict = await verify(token, "{}", publicKey.export({ type: "spki", format: "pem" }));
  assert.equal(verdict.success, false);
  assert.match(verdict.reason, /2048/);
});

test("jwt.sign makes no endless token when its lifetime is a missing key", async () => {
  const { message } = await failure([
    returns('jwt.sign({}, "key", { expiresIn: getConfig("LIFETIME") })'),
  ]);
  assert.match(message, /expiresIn/);
});
