import assert from "node:assert/strict";
import { createHash, randomBytes } from "node:crypto";
import { test } from "node:test";
import { deflateRawSync, deflateSync, gzipSync } from "node:zlib";

import { startEasel } from "../support/index.js";
import { liveScript } from "../support/live-routes.js";
import { assertInvalid } from "../support/refusals.js";

const JSON_TYPE = "application/json";
const FORM = "application/x-www-form-urlencoded";
const TEXT = "text/plain";
const BYTES = "application/octet-stream";
const MULTIPART = "multipart/form-data; boundary=edge";
const BOM = "\uFEFF";
const BODY_BYTES_MAX = 8 * 1024 * 1024;

const DESCRIBE_INPUT = `
import { createHash } from "crypto";
async function describe(value) {
  if (Array.isArray(value)) return Promise.all(value.map(describe));
  if (!(value instanceof Blob)) return value;
  const sha256 = createHash("sha256").update(Buffer.from(await value.arrayBuffer())).digest("hex");
  return { name: value.name, type: value.type, size: value.size, sha256 };
}
return describe(input instanceof Blob ? input : input.upload);`;

const easel = await startEasel();
const anyBody = {
  method: "POST",
  acceptedContentTypes: [JSON_TYPE, FORM, TEXT, BYTES, "multipart/form-data"],
};
const echo = await liveScript(easel, "return { got: input };", anyBody);
const upload = await liveScript(easel, DESCRIBE_INPUT, anyBody);

const latin1 = (text) => Buffer.from(text, "latin1");
const sha256 = (bytes) => createHash("sha256").update(bytes).digest("hex");
const part = (disposition, content) =>
  `--edge\r\nContent-Disposition: form-data; ${disposition}\r\n\r\n${content}\r\n`;
const parts = (...all) => `${all.join("")}--edge--\r\n`;

async function send(type, body, { route = echo, method = "POST", encoding } = {}) {
  const given = Object.entries({ "content-type": type, "content-encoding": encoding });
  const headers = given.filter(([, value]) => value !== undefined);
  // Node 18 cannot send a DELETE with an empty buffer.
  const bytes = body.length > 0 ? Buffer.from(body) : undefined;
  const reply = await easel.fetch(route.path, { method, headers, body: bytes });
  const text = await reply.text();
  return { status: reply.status, text, body: JSON.parse(text) };
}

for (const [what, type, body, got] of [
  ["a JSON object", JSON_TYPE, '{"n":"Zoë 😀","a":[1.5,null]}', { n: "Zoë 😀", a: [1.5, null] }],
  ["a JSON scalar", JSON_TYPE, " false\r\n", false],
  ["JSON after a byte order mark", JSON_TYPE, `${BOM}{"a":1}`, { a: 1 }],
  ["JSON in Latin-1", `${JSON_TYPE}; charset=iso-8859-1`, latin1('{"n":"Zoë"}'), { n: "Zoë" }],
  ["JSON in UTF-16", `${JSON_TYPE}; charset=utf-16`, Buffer.from(`${BOM}[1]`, "utf16le"), [1]],
  ["a type in capitals", 'Application/JSON;Charset="UTF-8"', "[1]", [1]],
  ["a type that ends in +json", "application/merge-patch+json", "[1]", [1]],
  ["an empty JSON body", JSON_TYPE, "", null],
  ["an empty body with no type", undefined, "", null],
  ["a form", FORM, "a=1+2%2B3&b=Zo%C3%AB&c=&d", { a: "1 2+3", b: "Zoë", c: "", d: "" }],
  ["a form with a repeated key", FORM, "tag=a&x=1&tag=b&tag=c", { tag: ["a", "b", "c"], x: "1" }],
  ["a form after a byte order mark", FORM, `${BOM}a=1`, { a: "1" }],
  ["text labelled Latin-1, as browsers read it", `${TEXT}; charset=iso-8859-1`, [0x80], "€"],
  ["a form in Latin-1", `${FORM}; charset=iso-8859-1`, "n=Zo%EB", { n: "Zoë" }],
  ["a form with unescaped text", FORM, "n=Zoë&off=50%", { n: "Zoë", off: "50%" }],
  ["a form with a key that objects have", FORM, "constructor=a", { constructor: "a" }],
  ["a form with the key __proto__", FORM, "__proto__=a", { ["__proto__"]: "a" }],
  ["an empty form", FORM, "", {}],
  ["text", TEXT, " one\r\ntwo\0 ", " one\r\ntwo\0 "],
  ["text that looks like code", TEXT, "js: return 1", "js: return 1"],
  ["text after a byte order mark", TEXT, `${BOM}one`, "one"],
  ["text in Windows-1252", `${TEXT}; charset=windows-1252`, [0x80], "€"],
  ["empty text", TEXT, "", ""],
  ["multipart", MULTIPART, parts(part('name="né"', "a\r\n\r\nb")), { né: "a\r\n\r\nb" }],
  [
    "multipart with a repeated key",
    MULTIPART,
    parts(part('name="tag"', "a"), part("name=tag", "b")),
    { tag: ["a", "b"] },
  ],
  [
    "multipart with a quoted boundary and a preamble",
    'multipart/form-data; charset=utf-8; boundary="edge"',
    `Ignore this.\r\n${parts(part('name="a"', "\r\n--edgeless"))}And this.`,
    { a: "\r\n--edgeless" },
  ],
  ["a file input left empty", MULTIPART, parts(part('name="f"; filename=""', "")), {}],
  ["multipart with no parts", MULTIPART, parts(), {}],
]) {
  test(`${what} is parsed`, async () => {
    assert.deepEqual((await send(type, body)).body, { got });
  });
}

for (const [what, type, body, status, message] of [
  ["bad JSON", JSON_TYPE, '{"a":1x}', 400, /^Malformed application\/json body: .*column 7/],
  ["bad JSON on a later line", JSON_TYPE, '{\n"a":1,\n}', 400, /line 3/],
  ["JSON that is cut short", JSON_TYPE, '{"a":', 400, /^Malformed application\/json body: /],
  ["two JSON values", JSON_TYPE, "{}\n{}", 400, /line 2/],
  ["JSON nested without end", JSON_TYPE, "[".repeat(200_000), 400, /^Malformed/],
  ["Latin-1 JSON with no charset", JSON_TYPE, latin1('{"n":"Zoë"}'), 400, /UTF-8/],
  ["a Latin-1 form with no charset", FORM, "n=Zo%EB", 400, /UTF-8/],
  ["Latin-1 text with no charset", TEXT, latin1("Zoë!"), 400, /UTF-8/],
  ["an unknown charset", `${TEXT}; charset=klingon`, "a", 415, /klingon/],
  ["a type that is not accepted", "text/xml", "<a/>", 415, /^Unsupported content type text\/xml/],
  ["multipart with no boundary", "multipart/form-data", parts(), 400, /boundary/],
  ["multipart with another boundary", MULTIPART, "--other--\r\n", 400, /--edge/],
  ["multipart that is cut short", MULTIPART, part('name="a"', "1"), 400, /closing boundary/],
  ["a part with no name", MULTIPART, parts(part('filename="a"', "1")), 400, /name/],
  ["a form of too many fields", FORM, "a=1&".repeat(20_000), 413, /form_fields_max/],
]) {
  test(`${what} gets ${status} and the cause`, async () => {
    const reply = await send(type, body);
    assert.equal(reply.status, status, reply.text);
    assert.match(reply.body.message, message);
  });
}

for (const [what, body] of [
  ["LF line ends", parts(part('name="a"', "1"), part('name="b"', "2")).replaceAll("\r\n", "\n")],
  ["one LF line end", parts(part('name="a"', "1"), part('name="b"', "2")).replace("\r\n", "\n")],
]) {
  test(`multipart with ${what} is read whole or refused, and never loses a field`, async () => {
    const reply = await send(MULTIPART, body);
    if (reply.status === 400) assert.match(reply.body.message, /CRLF/);
    else assert.deepEqual(reply.body, { got: { a: "1", b: "2" } });
  });
}

test("a route takes only JSON by default, and says so", async () => {
  const route = await liveScript(easel, "return input;", { method: "POST" });
  const { status, body } = await send(FORM, '{"a":1}', { route });
  assert.equal(status, 415);
  assert.match(body.message, /accepts application\/json/);
});

for (const method of ["PUT", "PATCH", "DELETE"]) {
  test(`${method} may have a body`, async () => {
    const route = await liveScript(easel, "return { got: input };", { method });
    assert.deepEqual((await send(JSON_TYPE, "[1]", { route, method })).body, { got: [1] });
    assert.deepEqual((await send(undefined, "", { route, method })).body, { got: null });
  });
}

test("numbers keep their digits", async () => {
  const numbers = '{"id":9007199254740993,"low":[-12345678901234567890123],"tenth":0.1}';
  assert.equal((await send(JSON_TYPE, numbers)).text, `{"got":${numbers}}`);
});

for (const [encoding, compress] of [
  ["gzip", gzipSync],
  ["GZIP", (text) => Buffer.concat([gzipSync(text.slice(0, 3)), gzipSync(text.slice(3))])],
  ["deflate", deflateSync],
  ["Deflate", deflateRawSync],
  ["identity", Buffer.from],
]) {
  test(`a body with Content-Encoding: ${encoding} is parsed`, async () => {
    const { body } = await send(JSON_TYPE, compress('{"n":"Zoë"}'), { encoding });
    assert.deepEqual(body, { got: { n: "Zoë" } });
  });
}

for (const [what, encoding, body, status, message] of [
  [
    "gzip that inflates past the limit",
    "gzip",
    gzipSync(" ".repeat(BODY_BYTES_MAX + 1)),
    413,
    /^Request body exceeds the 8192KB limit$/,
  ],
  ["half a gzip stream", "gzip", gzipSync("[1,2,3]").subarray(0, 14), 400, /^Malformed gzip body/],
  ["plain text that is called gzip", "gzip", "[1,2,3]", 400, /^Malformed gzip body/],
  ["an unknown encoding", "compress", "[1]", 415, /compress.*gzip/],
]) {
  test(`${what} gets ${status} and the cause`, async () => {
    const reply = await send(JSON_TYPE, body, { encoding });
    assert.equal(reply.status, status, reply.text);
    assert.match(reply.body.message, message);
  });
}

test("uploads arrive as files, with their names, types and bytes", async () => {
  const files = [
    { name: "résumé; 履歴書.pdf", type: "application/pdf", bytes: randomBytes(2_000_000) },
    { name: "marked.csv", type: "text/csv", bytes: Buffer.from(`${BOM}a,b\r\n`) },
    { name: "empty.txt", type: "text/plain", bytes: Buffer.alloc(0) },
  ];
  const body = new FormData();
  for (const { name, type, bytes } of files)
    body.append("upload", new Blob([bytes], { type }), name);
  assert.deepEqual(
    await (await easel.fetch(upload.path, { method: "POST", body })).json(),
    files.map(({ bytes, ...file }) => ({ ...file, size: bytes.length, sha256: sha256(bytes) })),
  );
});

test("raw bytes up to the limit arrive as a Blob", async () => {
  const bytes = randomBytes(BODY_BYTES_MAX);
  const { body } = await send(BYTES, bytes, { route: upload });
  assert.deepEqual(body, { type: BYTES, size: bytes.length, sha256: sha256(bytes) });
});

test("getRawBody gives the bytes as they were sent, for a signature", async () => {
  const route = await liveScript(easel, "return [...getRawBody()];", { method: "POST" });
  const bytes = Buffer.from(`${BOM}{ "a" : 1.0 }\r\n`);
  assert.deepEqual((await send(JSON_TYPE, bytes, { route })).body, [...bytes]);
});

const SHOW_INPUT = `
if (!(input instanceof Blob)) return { got: input };
return { blob: [...new Uint8Array(await input.arrayBuffer())], type: input.type };`;

const accepting = (...acceptedContentTypes) =>
  liveScript(easel, SHOW_INPUT, { method: "POST", acceptedContentTypes });

const PNG = [0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x00, 0xff];
const SHEET = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet";
const LATIN_XML = '<?xml version="1.0" encoding="ISO-8859-1"?><a>été</a>';

// A request's type and body, and the text that the route gets. With no text, it gets a Blob.
for (const [type, body, text] of [
  ["application/xml", "<a>é</a>", "<a>é</a>"],
  ["application/xml", latin1(LATIN_XML), LATIN_XML],
  ["Text/XML; charset=ISO-8859-1", latin1("<a>é</a>"), "<a>é</a>"],
  ["application/soap+xml; action=pay", "<a/>", "<a/>"],
  ["text/csv", `${BOM}a;b\r\né;2\r\n`, "a;b\r\né;2\r\n"],
  ["text/csv; charset=latin1", [0x80, 0x93], "€“"],
  ["application/x-ndjson", '{"a":1}\n{"a":2}\n', '{"a":1}\n{"a":2}\n'],
  ["application/graphql; charset=utf-8", "{ é }", "{ é }"],
  ["image/png", PNG],
  ["application/pdf;charset=UTF-8", PNG],
  [`${SHEET}; charset=utf-8`, PNG],
  ["application/x-protobuf", [0x08, 0x01]],
]) {
  const essence = type.split(";")[0].toLowerCase();
  const expected = text === undefined ? { blob: body, type: essence } : { got: text };
  const form = text === undefined ? "a Blob" : JSON.stringify(text);
  test(`${type} arrives as ${form}, where its name or a wildcard is accepted`, async () => {
    for (const accepted of [essence, essence.replace(/\/.*/, "/*"), "*/*"]) {
      const reply = await send(type, body, { route: await accepting(accepted) });
      assert.deepEqual(reply.body, expected, `${accepted}: ${reply.text}`);
    }
  });
}

test("under a wildcard, JSON and forms are still parsed", async () => {
  for (const accepted of ["*/*", "application/*"]) {
    const route = await accepting(accepted);
    for (const type of [JSON_TYPE, "application/ld+json"]) {
      assert.deepEqual((await send(type, '{"a":"1"}', { route })).body, { got: { a: "1" } });
    }
    assert.deepEqual((await send(FORM, "a=1", { route })).body, { got: { a: "1" } });
    assert.equal((await send(JSON_TYPE, "{", { route })).status, 400);
  }
});

test("a route takes no type beside those that it names", async () => {
  const route = await accepting("image/*", "text/csv", "application/vnd.api+json");
  assert.deepEqual((await send("application/vnd.api+json", "[1]", { route })).body, { got: [1] });
  for (const type of [TEXT, "text/csv-schema", "imagery/png", JSON_TYPE, BYTES, "*/*"]) {
    const { status, body } = await send(type, "1", { route });
    assert.equal(status, 415, type);
    assert.match(body.message, /image\/\*.*text\/csv/);
  }
});

test("an accepted type may be written in capitals", async () => {
  const route = await accepting("Text/CSV");
  assert.deepEqual((await send("text/csv", "a", { route })).body, { got: "a" });
});

test("what is no media type cannot be accepted", async () => {
  for (const type of ["xml", "*", "*/xml", "text/", "text/csv, text/xml", ""]) {
    const fields = { name: "Bad", method: "POST", path: "/bad", acceptedContentTypes: [type] };
    assertInvalid(await easel.refused("save_route", fields), "acceptedContentTypes[0]");
  }
});

test("text of any type is inflated, and is refused if it is not in its charset", async () => {
  const route = await accepting("text/csv");
  const zipped = await send("text/csv", gzipSync("é"), { route, encoding: "gzip" });
  assert.deepEqual(zipped.body, { got: "é" });
  const { status, body } = await send("text/csv", latin1("Zoë!"), { route });
  assert.equal(status, 400);
  assert.match(body.message, /UTF-8/);
});

for (const method of ["POST", "PUT", "PATCH", "DELETE"]) {
  test(`a ${method} whose body has no type gets 415, and the header's name`, async () => {
    const route = await liveScript(easel, "return { got: input };", { method });
    for (const type of [undefined, ""]) {
      const { status, text } = await send(type, '{"a":1}', { route, method });
      assert.equal(status, 415, text);
      assert.match(text, /content.type/i);
    }
  });
}

for (const accepted of [BYTES, "*/*"]) {
  test(`a body with no type is a Blob where ${accepted} is accepted`, async () => {
    const route = await accepting(JSON_TYPE, accepted);
    assert.deepEqual((await send(undefined, PNG, { route })).body.blob, PNG);
    const zipped = await send(undefined, gzipSync(Buffer.from(PNG)), { route, encoding: "gzip" });
    assert.deepEqual(zipped.body.blob, PNG);
  });
}
