import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import crypto from "node:crypto";
import { test } from "node:test";
import { runScript } from "./support/engine.js";

const rejected = { success: false, payload: null };

/** The arguments are written into the script, so that they belong to the engine's realm. */
const call = (name, ...args) => runScript(`return jwt.${name}(...${JSON.stringify(args)})`);
const encodePart = (value) => Buffer.from(JSON.stringify(value)).toString("base64url");

function hmacToken(header, payload, secret) {
  const signed = `${encodePart(header)}.${encodePart(payload)}`;
  return `${signed}.${crypto.createHmac("sha256", secret).update(signed).digest("base64url")}`;
}

function makeKeys(type, options) {
  return crypto.generateKeyPairSync(type, {
    ...options,
    publicKeyEncoding: { type: "spki", format: "pem" },
    privateKeyEncoding: { type: "pkcs8", format: "pem" },
  });
}

const rsa = makeKeys("rsa", { modulusLength: 2048 });
const ec = makeKeys("ec", { namedCurve: "P-256" });

test("signs with HS256 by default, and turns options into claims", async () => {
  const options = { expiresIn: "15m", notBefore: 5, audience: "a", issuer: "i", keyid: "k" };
  const claims = { name: "Zoë", iat: 1000, nbf: 1005, exp: 1900, aud: "a", iss: "i" };
  assert.equal(
    await call("sign", { name: "Zoë", iat: 1000 }, "secret", options),
    hmacToken({ alg: "HS256", typ: "JWT", kid: "k" }, claims, "secret"),
  );
});

test("reads spans as jsonwebtoken does", async () => {
  for (const [expiresIn, seconds] of [
    [60, 60],
    ["2 days", 172_800],
    ["1.5h", 5400],
    ["120000", 120],
  ]) {
    const { exp, iat } = await call("decode", await call("sign", {}, "s", { expiresIn }));
    assert.equal(exp - iat, seconds);
  }
});

for (const [algorithm, { privateKey, publicKey }] of [
  ["HS512", { privateKey: "secret", publicKey: "secret" }],
  ["RS256", rsa],
  ["ES256", ec],
]) {
  test(`verifies its own ${algorithm} token, and no altered one`, async () => {
    const token = await call("sign", { id: 1 }, privateKey, { algorithm, noTimestamp: true });
    assert.deepEqual(await call("verify", token, publicKey), { success: true, payload: { id: 1 } });
    const altered = token.replace(/\..*\./, `.${encodePart({ id: 2 })}.`);
    assert.deepEqual(await call("verify", altered, publicKey), rejected);
    assert.deepEqual(await call("verify", token, publicKey, { algorithms: ["HS384"] }), rejected);
  });
}

test("rejects forged and malformed tokens without throwing", async () => {
  const header = { alg: "HS256" };
  for (const [token, secret] of [
    [`${encodePart({ alg: "none" })}.${encodePart({})}.`, "s"],
    [hmacToken(header, {}, rsa.publicKey), rsa.publicKey],
    [hmacToken(header, {}, "other"), "s"],
    [hmacToken(header, {}, ""), ""],
    [hmacToken(header, { exp: "never" }, "s"), "s"],
    [hmacToken(header, {}, "s").slice(0, -1), "s"],
    ["a.b.c", "s"],
    [null, null],
  ]) {
    assert.deepEqual(await call("verify", token, secret), rejected, token);
  }
});

test("checks each claim that the options name", async () => {
  const claims = { iat: 100, nbf: 110, exp: 200, aud: ["a", "b"], iss: "i", sub: "s", jti: "j" };
  const token = hmacToken({ alg: "HS256" }, claims, "s");
  for (const [options, success] of [
    [{ audience: "b", issuer: ["h", "i"], subject: "s", jwtid: "j", maxAge: "1m" }, true],
    [{ clockTimestamp: 200 }, false],
    [{ clockTimestamp: 200, clockTolerance: 1 }, true],
    [{ clockTimestamp: 200, ignoreExpiration: true }, true],
    [{ clockTimestamp: 109 }, false],
    [{ clockTimestamp: 109, ignoreNotBefore: true }, true],
    [{ maxAge: 50 }, false],
    [{ audience: "c" }, false],
    [{ issuer: "x" }, false],
    [{ subject: "x" }, false],
    [{ nonce: "n" }, false],
  ]) {
    const verdict = await call("verify", token, "s", { clockTimestamp: 150, ...options });
    assert.equal(verdict.success, success, JSON.stringify(options));
  }
});

test("decodes without verifying", async () => {
  const token = hmacToken({ alg: "HS256" }, { id: 1 }, "unknown");
  assert.deepEqual(await call("decode", token), { id: 1 });
  assert.deepEqual((await call("decode", token, { complete: true })).header, { alg: "HS256" });
  assert.equal(await call("decode", "nonsense"), null);
});

test("refuses to sign what would be unsafe or wrong", async () => {
  for (const [args, message] of [
    [[{}, "s", { algorithm: "none" }], /"none" is not HS, RS or ES/],
    [[{}, ""], /non-empty/],
    [[{}, rsa.privateKey], /needs an RS or ES algorithm/],
    [[{}, "s", { algorithm: "RS256" }], /PEM/],
    [[{}, "s", { expires: "1h" }], /no option "expires"/],
    [[{}, "s", { expiresIn: "soon" }], /"expiresIn" must be/],
    [[{ exp: 1 }, "s", { expiresIn: 1 }], /has "exp" already/],
    [["text", "s", { expiresIn: 1 }], /needs an object/],
  ]) {
    await assert.rejects(call("sign", ...args), message);
  }
});
