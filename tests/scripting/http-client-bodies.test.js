// What `httprequest` and `httpClient` make of the values that they send and the replies that they
// get, where they do more than `fetch`. http-against-node.test.js has what all three share.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { brotliCompressSync, deflateRawSync, gzipSync } from "node:zlib";

import { block, chainRunner, returns } from "../support/chains.js";
import { asBytes, CLIENTS, httpClientsOf } from "../support/http-clients.js";
import { startEasel, startMock } from "../support/index.js";

const easel = await startEasel();
after(() => easel.stop());
const send = httpClientsOf(easel);
const { output } = chainRunner(easel);

const typed = (type) => (type ? { "content-type": type } : {});
const latin1 = (text) => Buffer.from(text, "latin1");
const FORM = "application/x-www-form-urlencoded";
const CONVERTING_CLIENTS = ["httprequest", "httpClient"];
const FORM_DATA = `(() => {
  const form = new FormData();
  form.append("note", "é");
  form.append("file", new Blob([new Uint8Array([0, 255])], { type: "image/png" }), "a.png");
  return form;
})()`;

/** Gives the request that a mock received. */
async function posted(client, body, type) {
  const { url, requests } = await startMock();
  const { error } = await send(client, { url, method: "POST", body, headers: typed(type) });
  assert.equal(error, undefined);
  return requests[0];
}

/** Parses a request's form as Node does. A file becomes its name, type and bytes. */
async function fieldsOf({ headers, body }) {
  assert.match(headers["content-type"], /form/, `It sent ${body}`);
  const form = await new Response(body, { headers: typed(headers["content-type"]) }).formData();
  const show = async (file) => [file.name, file.type, ...new Uint8Array(await file.arrayBuffer())];
  return Promise.all(
    [...form].map(async ([name, value]) => [name, value.name ? await show(value) : value]),
  );
}

// A value, and the fields that it gives.
const FORMS = {
  '{ metadata: { order: "A1" } }': "metadata[order]=A1",
  "{ items: [{ price: 5 }, { price: 6, tax: { rate: 0 } }] }":
    "items[0][price]=5&items[1][price]=6&items[1][tax][rate]=0",
  '{ a: { tags: ["x", "y"] } }': "a[tags][0]=x&a[tags][1]=y",
  '{ a: { gone: undefined, none: null, off: false, blank: "" } }': "a[off]=false&a[blank]=",
  '{ "a b": { "é&": "=+" } }': "a+b[é%26]=%3D%2B",
  "{ id: 9007199254740993n, at: { day: new Date(0) }, on: new Date(0) }":
    "id=9007199254740993&at[day]=1970-01-01T00:00:00.000Z&on=1970-01-01T00:00:00.000Z",
  'new URLSearchParams("a=1&a=2&b=é")': "a=1&a=2&b=é",
};

for (const client of CONVERTING_CLIENTS) {
  test(`${client} sends URLSearchParams as a form`, async () => {
    const request = await posted(client, 'new URLSearchParams({ a: "b&é" })');
    assert.deepEqual(await fieldsOf(request), [["a", "b&é"]]);
  });

  for (const type of [undefined, "multipart/form-data"]) {
    test(`${client} sends FormData as multipart, under ${type ?? "no type"}`, async () => {
      assert.deepEqual(await fieldsOf(await posted(client, FORM_DATA, type)), [
        ["note", "é"],
        ["file", ["a.png", "image/png", 0, 255]],
      ]);
    });
  }

  for (const [value, fields] of Object.entries(FORMS)) {
    test(`${client} sends ${value} as a form`, async () => {
      const request = await posted(client, value, `${FORM}; charset=UTF-8`);
      assert.deepEqual(await fieldsOf(request), [...new URLSearchParams(fields)]);
    });
  }

  test(`${client} sends a big integer in JSON with its digits`, async () => {
    const { text } = await posted(client, "{ id: 9007199254740993n }");
    assert.equal(text, '{"id":9007199254740993}');
  });

  for (const value of ['new Map([["a", 1]])', "new Set([1])", "(function* () { yield 1; })()"]) {
    test(`${client} refuses ${value} as a body, and sends nothing`, async () => {
      const { url, requests } = await startMock();
      const { error } = await send(client, { url, method: "POST", body: value });
      assert.equal(requests[0]?.text, undefined);
      assert.match(error, /body/i);
    });
  }
}

test("httprequest sends a form that is its input, or that is written in its data", async () => {
  const { url, requests } = await startMock();
  const post = (data) => block("httprequest", { url, method: "POST", ...data });
  await output([
    returns(FORM_DATA),
    post({ useParam: true }),
    post({ headers: typed(FORM), body: { metadata: { order: "js: return input.status" } } }),
  ]);
  assert.deepEqual((await fieldsOf(requests[0]))[0], ["note", "é"]);
  assert.deepEqual(await fieldsOf(requests[1]), [["metadata[order]", "200"]]);
});

async function dataOf(client, headers, body) {
  const { url } = await startMock((_, response) => response.writeHead(200, headers).end(body));
  const { data, error } = await send(client, { url });
  assert.equal(error, undefined);
  return data;
}

const PDF = Buffer.concat([Buffer.from("%PDF-1.7\n"), Buffer.from([...Array(256).keys()])]);
const SHEET = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet";
const feed = (encoding) => `<?xml version="1.0" encoding=${encoding}?><title>Café été</title>`;
const LATIN_FEED = feed('"ISO-8859-1"');
const WIDE_FEED = feed('"UTF-16"');

// A reply's type and body, and its data. With no data, that is the same bytes.
const REPLIES = {
  "a PDF with a charset": ["application/pdf;charset=UTF-8", PDF],
  "a PDF that happens to be valid text": ["application/pdf; charset=utf-8", "%PDF-1.7"],
  "an image with a charset": ["image/png; charset=ISO-8859-1", PDF],
  "bytes with the charset binary": ["application/octet-stream; charset=binary", PDF],
  "an archive with a charset": ["application/zip; charset=utf-8", PDF],
  "a spreadsheet with a charset": [`${SHEET};charset=UTF-8`, PDF],
  "bytes of an unknown type that are not in its charset": ["application/x-a; charset=utf-8", PDF],
  "an unlabelled PDF": [undefined, PDF],
  "unlabelled text": [undefined, "é", "é"],
  "unlabelled JSON": [undefined, "[1]", [1]],
  "lines of JSON": ["application/x-ndjson", "1\n2\n", "1\n2\n"],
  "a feed by its prolog": ["application/rss+xml", latin1(LATIN_FEED), LATIN_FEED],
  "text/xml by its prolog": ["text/xml", latin1(feed("'latin1'")), feed("'latin1'")],
  "XML by its header, not its prolog": ["text/xml; charset=utf-8", LATIN_FEED, LATIN_FEED],
  "XML by its byte order mark": [
    "text/xml",
    Buffer.from(`\uFEFF${WIDE_FEED}`, "utf16le"),
    WIDE_FEED,
  ],
  "plain text, whatever prolog it quotes": ["text/plain", LATIN_FEED, LATIN_FEED],
};

for (const client of CONVERTING_CLIENTS) {
  for (const [what, [type, body, data = asBytes(body)]] of Object.entries(REPLIES)) {
    test(`${client} reads ${what}`, async () => {
      assert.deepEqual(await dataOf(client, typed(type), body), data);
    });
  }
}

// From the Encoding Standard, where several labels mean a larger charset than they name.
const LABELS = [
  ["iso-8859-1", "80 93 e9", "€“é"],
  ["us-ascii", "e9", "é"],
  ["gb2312", "d6 d0 e9 46", "中镕"],
  ["x-gbk", "d6 d0", "中"],
  ["ks_c_5601-1987", "b0 a1 8c 63", "가똠"],
  ["shift_jis", "5c 7e 87 40", "\\~①"],
  ["iso-8859-9", "80 f0", "€ğ"],
  ["UTF8", "c3 a9", "é"],
  ["no-such-charset", "c3 a9", "é"],
];

const ENCODINGS = [
  ["deflate", deflateRawSync("été")],
  ["br", brotliCompressSync("été")],
  ["gzip, br", brotliCompressSync(gzipSync("été"))],
  ["gzip", Buffer.concat([gzipSync("été"), Buffer.from("\0\r\n")])],
  ["UTF-8", "été"],
  ["none", "été"],
];

for (const client of CLIENTS) {
  for (const [label, hex, text] of LABELS) {
    test(`${client} reads the charset ${label} as browsers do`, async () => {
      const body = Buffer.from(hex.replaceAll(" ", ""), "hex");
      assert.equal(await dataOf(client, typed(`text/plain; charset=${label}`), body), text);
    });
  }

  for (const [encoding, body] of ENCODINGS) {
    test(`${client} reads a reply with Content-Encoding: ${encoding}`, async () => {
      const headers = { ...typed("text/plain"), "content-encoding": encoding };
      assert.equal(await dataOf(client, headers, body), "été");
    });
  }

  test(`${client} fails on half a br stream`, async () => {
    const packed = brotliCompressSync(JSON.stringify([...Array(5000).keys()]));
    const { url } = await startMock((_, response) =>
      response.writeHead(200, { "content-encoding": "br" }).end(packed.subarray(0, 1000)),
    );
    assert.match((await send(client, { url })).error, /\bbr\b|brotli|inflate/i);
  });
}
