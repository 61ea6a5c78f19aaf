import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import crypto from "node:crypto";
import { test } from "node:test";
import { runScript } from "./support/engine.js";

function assertRejected({ reason, ...verdict }, expectedReason) {
  assert.deepEqual(verdict, { success: false, payload: null }, `Expected ${expectedReason}`);
  assert.match(reason, expectedReason);
}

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
    assertRejected(await call("verify", altered, publicKey), /^invalid signature$/);
    assertRejected(await call("verify", token, publicKey, { algorithms: ["HS384"] }), /algorithm/);
  });

  test(`an ${algorithm} signature has one spelling`, async () => {
    const token = await call("sign", {}, privateKey, { algorithm });
    // The next letter differs only in bits that decoding drops.
    const respelt = token.slice(0, -1) + String.fromCharCode(token.at(-1).charCodeAt(0) + 1);
    assertRejected(await call("verify", respelt, publicKey), /signature/);
  });
}

test("rejects forged and malformed tokens, each with its reason", async () => {
  const header = { alg: "HS256" };
  for (const [token, secret, reason] of [
    [`${encodePart({ alg: "none" })}.${encodePart({})}.`, "s", /algorithm/],
    [hmacToken({ alg: ["HS256"] }, {}, "s"), "s", /algorithm/],
    [hmacToken({ alg: "<script>" }, {}, "s"), "s", /^invalid algorithm$/],
    [hmacToken(header, {}, rsa.publicKey), rsa.publicKey, /PEM/],
    [hmacToken(header, {}, "other"), "s", /signature/],
    [hmacToken(header, { exp: 1 }, "other"), "s", /signature/],
    [hmacToken(header, {}, "s").slice(0, -1), "s", /signature/],
    [hmacToken(header, {}, ""), "", /secret/],
    [hmacToken(header, {}, " "), " ", /secret/],
    [hmacToken(header, {}, "null"), null, /secret/],
    [hmacToken(header, { exp: "never" }, "s"), "s", /exp/],
    [hmacToken(header, { exp: null }, "s"), "s", /exp/],
    [hmacToken(header, { nbf: "1" }, "s"), "s", /nbf/],
    [hmacToken(header, { iat: "today" }, "s"), "s", /iat/],
    [hmacToken({ ...header, typ: "JWT" }, [{ exp: 1 }], "s"), "s", /payload/],
    [hmacToken({ ...header, crit: ["ext"], ext: 1 }, {}, "s"), "s", /crit/],
    [hmacToken({ ...header, crit: [] }, {}, "s"), "s", /crit/],
    [hmacToken({ ...header, crit: null }, {}, "s"), "s", /crit/],
    [hmacToken({ ...header, b64: false }, {}, "s"), "s", /b64/],
    ["a.b.c", "s", /malformed/],
    [{}, "s", /string/],
    [null, "s", /provided/],
  ]) {
    assertRejected(await call("verify", token, secret), reason);
  }
});

test("checks each claim that the options name", async () => {
  const claims = { iat: 100, nbf: 110, exp: 200, aud: ["a", "b"], iss: "i", sub: "s", jti: "j" };
  const token = hmacToken({ alg: "HS256" }, claims, "s");
  for (const [options, reason] of [
    [{ audience: "b", issuer: ["h", "i"], subject: "s", jwtid: "j", maxAge: "1m" }],
    [{ clockTimestamp: 200 }, /^jwt expired$/],
    [{ clockTimestamp: 200, clockTolerance: 1 }],
    [{ clockTimestamp: 200, clockTolerance: "1" }],
    [{ clockTimestamp: 201, clockTolerance: "1" }, /expired/],
    [{ clockTimestamp: 200, ignoreExpiration: true }],
    [{ clockTimestamp: 109 }, /^jwt not active$/],
    [{ clockTimestamp: 109, ignoreNotBefore: true }],
    [{ clockTimestamp: 99, ignoreNotBefore: true, maxAge: 50 }, /future/],
    [{ maxAge: 50 }, /maxAge/],
    [{ audience: "c" }, /^jwt audience invalid$/],
    [{ issuer: "x" }, /issuer/],
    [{ subject: "x" }, /subject/],
    [{ jwtid: "x" }, /jwtid/],
    [{ nonce: "n" }, /nonce/],
  ]) {
    const verdict = await call("verify", token, "s", { clockTimestamp: 150, ...options });
    if (reason) assertRejected(verdict, reason);
    else assert.deepEqual(verdict, { success: true, payload: claims });
  }
});

/** `options` is source text, because JSON cannot express `undefined` or a RegExp. */
function verifyWith(options, claims = {}) {
  const token = hmacToken({ alg: "HS256" }, claims, "s");
  return runScript(`return jwt.verify("${token}", "s", ${options})`);
}

test("a claim that is expected must be there", async () => {
  assertRejected(await verifyWith("{ audience: /.*/ }"), /audience/);
  assertRejected(await verifyWith('{ audience: "a" }', { aud: [] }), /audience/);
  assertRejected(await verifyWith('{ issuer: "i" }', { iss: ["i"] }), /issuer/);
  assertRejected(await verifyWith("{ maxAge: 60 }"), /iat/);
  assert.equal((await verifyWith("{ audience: [/^a/g] }", { aud: ["b", "ab"] })).success, true);
});

test("an option without a value never drops its check", async () => {
  const names = ["algorithms", "audience", "issuer", "subject", "jwtid", "nonce", "maxAge"];
  for (const name of names) {
    for (const value of ["undefined", "null", '""', '" "', "[]", "[undefined]", "NaN", "false"]) {
      const claims = { aud: "", iss: "", sub: "", jti: "", nonce: "" };
      assertRejected(await verifyWith(`{ ${name}: ${value} }`, claims), RegExp(`"${name}" must`));
    }
  }
});

test("verify refuses options that it would not apply, and still never throws", async () => {
  for (const [options, reason] of [
    ['{ aud: "a" }', /no option "aud".*audience/],
    ['{ algorithm: "RS256" }', /no option "algorithm".*algorithms/],
    ["{ constructor: 1 }", /no option "constructor"/],
    ['Object.create({ aud: "a" })', /no option "aud"/],
    ['{ ignoreExpiration: "false" }', /ignoreExpiration/],
    ["{ clockTolerance: Infinity }", /clockTolerance/],
    ["{ clockTolerance: -1 }", /clockTolerance/],
    ["{ clockTimestamp: new Date() }", /clockTimestamp/],
    ['"RS256"', /object/],
    ['["RS256"]', /object/],
    ["() => {}", /object/],
    ['Promise.resolve({ audience: "a" })', /object/],
    ["{ get audience() { throw null; } }", /verified/],
  ]) {
    assertRejected(await verifyWith(options), reason);
  }
  for (const options of ["undefined", "null", "{}", "{ complete: undefined }"]) {
    assert.deepEqual(await verifyWith(options), { success: true, payload: {} });
  }
});

test("text can be signed and verified", async () => {
  const token = await call("sign", "text", "s");
  assert.deepEqual(await call("verify", token, "s"), { success: true, payload: "text" });
});

test("a short RSA key works only when asked for", async () => {
  const { privateKey, publicKey } = makeKeys("rsa", { modulusLength: 1024 });
  const insecure = { allowInsecureKeySizes: true };
  await assert.rejects(call("sign", {}, privateKey, { algorithm: "RS256" }), /2048/);
  const token = await call("sign", {}, privateKey, { algorithm: "RS256", ...insecure });
  assertRejected(await call("verify", token, publicKey), /2048/);
  assert.equal((await call("verify", token, publicKey, insecure)).success, true);
});

test("decodes without verifying", async () => {
  const token = hmacToken({ alg: "HS256" }, { id: 1 }, "unknown");
  assert.deepEqual(await call("decode", token), { id: 1 });
  assert.deepEqual((await call("decode", token, { complete: true })).header, { alg: "HS256" });
  assert.deepEqual(await call("decode", token, { json: true }), { id: 1 });
  assert.equal(await call("decode", "nonsense"), null);
  await assert.rejects(call("decode", token, { audience: "a" }), /no option "audience"/);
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
    [[{}, "s", "1h"], /options must be an object/],
    [[{}, "s", { expiresIn: "" }], /"expiresIn" must be/],
    [[{}, "s", { audience: [] }], /"audience" must be/],
    [[{}, "s", { subject: 42 }], /"subject" must be/],
    [[{}, "s", { algorithm: "HS512", header: { alg: "HS256" } }], /differ/],
    [[{}, "s", { header: { b64: false } }], /b64/],
  ]) {
    await assert.rejects(call("sign", ...args), message);
  }
});

test("refuses to sign where a value is missing", async () => {
  for (const [args, message] of [
    ['{}, "s", { expiresIn: undefined }', /"expiresIn" must be .*but is undefined/],
    ['{}, "s", { audience: undefined }', /"audience"/],
    ['{}, "s", { algorithm: undefined }', /"algorithm"/],
    ['{ exp: undefined }, "s"', /"exp"/],
    ['{ exp: NaN }, "s"', /"exp"/],
    ["{}, undefined", /secret/],
    ["{}, new Uint8Array(0)", /secret/],
    ['Promise.resolve({ sub: "1" }), "s"', /plain object/],
    ['new Map([["sub", "1"]]), "s"', /plain object/],
  ]) {
    await assert.rejects(runScript(`return jwt.sign(${args})`), message);
  }
});
