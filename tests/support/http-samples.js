// Parts of HTTP requests and replies, and random ones that are made of them.

import { brotliCompressSync, deflateRawSync, deflateSync, gzipSync } from "node:zlib";

export const METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE"];
export const REDIRECT_STATUSES = [301, 302, 303, 307, 308];

// `^`, `|` and an empty query are left out, since Node's versions differ on them.
export const URL_PIECES = [
  ...["orders", "a b", "café", "😀", "a+b", "a=b&c", "ids[]", "a;b,c:d@e", "!$()*~", "it's"],
  ...['"a"', "<a>", "{a}", "`a`", "a\\b", "a\tb"],
  ...["%2F", "%c3%a9", "%41", "%00", "100%", "%zz", ".", "..", "%2e%2E", "a//b"],
];

export const HEADERS = [
  ["Authorization", "Bearer a.b-c"],
  ["Proxy-Authorization", "Basic YTpi"],
  ["Cookie", "a=1; b=2"],
  ["Accept", "text/csv, */*;q=0.1"],
  ["Accept-Language", "fr"],
  ["User-Agent", "shop/1.0 (test)"],
  ["Content-Language", "de"],
  ["Content-Location", "/drafts/1"],
  ["X-Empty", ""],
  ["X-Padded", "  a \t b  "],
  ["x_odd.name", 'a="b,c"; d:e'],
  ["X-Long", "x".repeat(4000)],
];

export const ENCODINGS = {
  none: [undefined, (bytes) => bytes],
  identity: ["identity", (bytes) => bytes],
  gzip: ["gzip", gzipSync],
  "x-gzip": ["x-gzip", gzipSync],
  "gzip in capitals": ["GZIP", gzipSync],
  "gzip in two members": [
    "gzip",
    (bytes) => Buffer.concat([gzipSync(bytes.subarray(0, 2)), gzipSync(bytes.subarray(2))]),
  ],
  deflate: ["deflate", deflateSync],
  "raw deflate": ["deflate", deflateRawSync],
  br: ["br", brotliCompressSync],
  "deflate, then gzip": ["deflate, gzip", (bytes) => gzipSync(deflateSync(bytes))],
  "a charset in its place": ["UTF-8", (bytes) => bytes],
};

// The lowest and highest value of each byte of a character, in a part of the charset with no gaps.
export const CHARSETS = {
  "ISO-8859-1": ["a0-ff"],
  "iso-8859-2": ["a0-ff"],
  "ISO-8859-15": ["a0-ff"],
  "windows-1251": ["a0-ff"],
  "koi8-r": ["c0-ff"],
  Shift_JIS: ["89-97", "80-fc"],
  "EUC-JP": ["b0-ce", "a1-fe"],
  "euc-kr": ["b0-c8", "a1-fe"],
  gb2312: ["b0-d6", "a1-fe"],
  GBK: ["81-a0", "80-fe"],
  big5: ["a4-c5", "a1-fe"],
  "utf-16le": ["00-ff", "4e-9e"],
  "UTF-16BE": ["4e-9e", "00-ff"],
};

const CHARACTERS = [..."az09 &=+%\"'\\/<>{}\t\r\n\0é€中😀\u2028"];
const SIZES = [1, 2, 20, 300, 3000];
const BINARY_TYPES = ["application/octet-stream", "image/png", "application/pdf;charset=UTF-8"];
const TEXT_TYPES = ["text/plain", "text/csv; charset=utf-8", 'TEXT/HTML;Charset="UTF-8"'];
const JSON_TYPES = ["application/json", "application/problem+json; charset=utf-8"];

const literal = JSON.stringify;

/** Each gives the source of an expression, for Node and for a script to evaluate. */
export const BODIES = {
  nothing: () => undefined,
  text: (samples) => literal(samples.text()),
  "empty text": () => '""',
  "long text": (samples) => `${literal(samples.text(20))}.repeat(5000)`,
  "a Buffer": (samples) => `Buffer.from("${samples.bytes().toString("hex")}", "hex")`,
  "a part of a Uint8Array": (samples) => `${samples.array()}.subarray(5, 15)`,
  "an ArrayBuffer": (samples) => `${samples.array()}.buffer`,
  "a DataView": (samples) => `new DataView(${samples.array()}.buffer, 3, 9)`,
  "a Uint16Array": (samples) => `new Uint16Array(${samples.array()}.buffer, 2, 4)`,
  "a Blob": (samples) => `new Blob([${samples.array()}, ${literal(samples.text())}])`,
  "a File": (samples) => `new File([${samples.array()}], "a.png", { type: "image/png" })`,
  URLSearchParams(samples) {
    const pairs = samples.several(4, () => [samples.text(2), samples.text(20)]);
    return `new URLSearchParams(${literal(pairs)})`;
  },
  FormData: (samples) => `(() => {
    const form = new FormData();
    form.append(${literal(samples.text(5))}, ${literal(samples.text(20))});
    form.append("file", new Blob([${samples.array()}], { type: "image/png" }), 'é "1".png');
    form.append("file", new Blob([${literal(samples.text())}]));
    return form;
  })()`,
};

/** Each gives a reply's `type` and `body`, and `as` what it is to be read. */
export const CONTENTS = {
  bytes: (samples) => ({ as: "bytes", type: samples.pick(BINARY_TYPES), body: samples.bytes() }),
  text: (samples) => ({ as: "text", type: samples.pick(TEXT_TYPES), body: samples.text() }),
  "text after a BOM": (samples) => ({
    as: "text",
    type: samples.pick(TEXT_TYPES),
    body: `\uFEFF${samples.text()}`,
  }),
  JSON: (samples) => ({
    as: "json",
    type: samples.pick(JSON_TYPES),
    body: literal({ [samples.text(5)]: [samples.text(), samples.below(1e6) / 8, null, true] }),
  }),
  ...Object.fromEntries(
    Object.keys(CHARSETS).map((charset) => [charset, (samples) => samples.textIn(charset)]),
  ),
};

/** Draws from `below`, which gives a whole number below its argument. */
export class Samples {
  constructor(below) {
    this.below = below;
  }

  pick(list) {
    return list[this.below(list.length)];
  }

  several(countMax, make) {
    return Array.from({ length: this.below(countMax + 1) }, make);
  }

  /** Its first letter keeps it from being JSON, which two of the clients label and parse. */
  text(length = this.pick(SIZES)) {
    return `w${Array.from({ length }, () => this.pick(CHARACTERS)).join("")}`;
  }

  bytes(length = this.pick(SIZES)) {
    return Buffer.from(Array.from({ length }, () => this.below(256)));
  }

  array() {
    return `new Uint8Array([${[...this.bytes(20)]}])`;
  }

  textIn(charset) {
    const byteIn = (range) => {
      const [lowest, highest] = Buffer.from(range.replace("-", ""), "hex");
      return lowest + this.below(highest - lowest + 1);
    };
    const characters = Array.from({ length: 40 }, () => CHARSETS[charset].map(byteIn));
    const type = `text/plain; charset=${charset}`;
    return { as: "text", type, charset, body: Buffer.from(characters.flat()) };
  }

  /** A path with a query. Its first segment is fixed, so no piece can be taken for a host. */
  target() {
    const piece = () => this.pick(URL_PIECES);
    const path = ["/shop", ...this.several(3, piece)].join("/");
    const query = this.several(3, () => `${piece()}=${piece()}`).join("&");
    return path + (query && `?${query}`) + this.pick(["", "", "#part"]);
  }

  request() {
    const method = this.pick(METHODS);
    const headers = Object.fromEntries(this.several(4, () => this.pick(HEADERS)));
    const kind = method.startsWith("P") ? this.pick(Object.keys(BODIES)) : "nothing";
    if (kind !== "FormData" && this.below(3) === 0) {
      headers["Content-Type"] = this.pick(["application/xml", "text/csv; header=present"]);
    }
    return { method, target: this.target(), headers, body: BODIES[kind](this) };
  }

  /** `origins` are those that it may lead to. */
  redirect(origins) {
    const location = this.pick(["", ...origins]) + this.pick(["/next", "/a/../b?c=%2F#d"]);
    const relative = this.pick(["next", "../up", "?page=2"]);
    return {
      status: this.pick(REDIRECT_STATUSES),
      headers: { location: this.below(4) === 0 ? relative : location },
      body: this.pick(["", "Moved"]),
    };
  }

  reply(
    content = this.pick(["bytes", "text", "JSON", this.pick(Object.keys(CONTENTS))]),
    encoding = this.pick(Object.keys(ENCODINGS)),
  ) {
    const { type, body, ...reading } = CONTENTS[content](this);
    const [label, encode] = ENCODINGS[encoding];
    return {
      ...reading,
      status: this.pick([200, 201, 202]),
      headers: {
        "Content-Type": type,
        ...(label && { "Content-Encoding": label }),
        "X-Note": this.pick(["a", "", 'b; c="d:e"', ["one", "two"]]),
      },
      body: encode(Buffer.from(body)),
      chunkBytes: this.pick([undefined, 7, 1000]),
    };
  }
}
