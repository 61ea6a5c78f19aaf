// JSON bodies against the grammar of RFC 8259. A route and a tool each have a parser of their own.

import assert from "node:assert/strict";
import { test } from "node:test";

import { createRoute, createScriptRoute, publish, startEasel } from "../support/index.js";

const easel = await startEasel();
const POST = { method: "POST" };
const untouched = await createRoute(easel, POST);
const read = await createScriptRoute(easel, "return { got: input };", POST);
for (const route of [untouched, read]) await publish(easel, route);

const bytes = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));
const raw = String.raw;

async function post(fetching, body) {
  const headers = { "content-type": "application/json" };
  const reply = await fetching({ ...POST, headers, body });
  return { status: reply.status, body: await reply.json() };
}

// Each gives the status, and the value as it was read or else the message.
const READERS = {
  async "a route that only passes it on"(text) {
    const { status, body } = await post(
      (options) => easel.fetch(untouched.path, options),
      bytes(text),
    );
    return status === 200 ? { status, value: body } : { status, message: body.message };
  },
  async "a route's script"(text) {
    const { status, body } = await post((options) => easel.fetch(read.path, options), bytes(text));
    return { status, value: body.got, message: body.message };
  },
  async "a tool"(text) {
    const { status, body } = await post(
      (options) =>
        easel.fetchAdmin("/api/tools/call_route", { ...options, token: easel.agentToken }),
      bytes(`{"routeId": "${read.id}", "body": {"value":`, text, "}}"),
    );
    return { status, value: body.body?.got.value, message: body.error };
  },
};

// By the RFC's sections. Node's own parser says what each valid text means.
const VALID = {
  "structure and white space (2)": [
    "{}",
    "[]",
    " \t\r\n[ \t\r\n1 \t\r\n, 2 ] \t\r\n",
    '{ "a" :\r\n1 }',
  ],
  "values on their own (3)": ["true", "false", "null", "7", '"text"', '""'],
  "objects (4)": [
    '{"":1}',
    '{"a":1,"A":2}',
    '{"a":1,"a":2}',
    raw`{"a":1,"\u0061":2}`,
    raw`{"a\u0000b":1}`,
    '{"__proto__":{"a":1}}',
    '{"toJSON":1,"then":2}',
  ],
  "arrays (5)": ['[1,"a",null,[],{},true]', "[[[[]]]]"],
  "numbers (6)": [
    "0",
    "-1",
    "0.5",
    "-0.5",
    "1.50",
    "1e2",
    "1E2",
    "1e+2",
    "1E-2",
    "0e0",
    "1e007",
    "9007199254740991",
    "0.1234567890123456789012345",
    "1.7976931348623157e308",
    "5e-324",
    "1e-400",
    "12345678901234567890e-10",
    "12345678901234567.5",
    "1e0000000000000000002",
  ],
  "escapes (7)": [
    raw`"\"\\\/\b\f\n\r\t"`,
    raw`"\u00e9\u00E9"`,
    raw`"\u0000"`,
    raw`"\ud83d\ude00"`,
    raw`"\\u0041"`,
    raw`["\\",1]`,
    raw`"\uffff"`,
  ],
  "text that needs no escape (7, 8.1)": [
    '"é權😀"',
    '"\u007f"',
    '"\u2028\u2029"',
    '"\uFEFFa"',
    '"\u{10FFFF}"',
    '"/* [{ //"',
    '"12345678901234567890123"',
  ],
};

const INVALID = {
  "structure (2)": [
    "[",
    "]",
    "[}",
    "{]",
    "[1]]",
    "[1] 2",
    "[1]x",
    "[1 2]",
    "[1,/* a */2]",
    "[1]// a",
    "[1]#",
  ],
  "other white space (2)": [
    "[\f1]",
    "[\v1]",
    "[\u00a01]",
    "[\u20281]",
    "[\uFEFF1]",
    "[1]\0",
    "[\0]",
  ],
  "other words (3)": [
    "True",
    "NULL",
    "nul",
    "truex",
    "undefined",
    "None",
    "NaN",
    "Infinity",
    "-Infinity",
  ],
  "objects (4)": [
    '{"a":1,}',
    "{,}",
    "{a:1}",
    "{'a':1}",
    "{1:1}",
    '{"a"}',
    '{"a":}',
    '{"a" 1}',
    '{"a"=1}',
    '{"a"::1}',
    '{"a":1 "b":2}',
  ],
  "arrays (5)": ["[1,]", "[,1]", "[,]", "[1,,2]", "[1;2]", "[1:2]"],
  "numbers (6)": [
    "01",
    "-01",
    "+1",
    ".5",
    "1.",
    "1.e2",
    "-",
    "--1",
    "- 1",
    "1e",
    "1e+",
    "1e1.5",
    "0x10",
    "1_000",
    "1n",
    "１",
    "012345678901234567890123",
    "12345678901234567890123n",
    "{12345678901234567890123:1}",
  ],
  "strings (7)": [
    '"open',
    "'a'",
    "“a”",
    raw`"\"`,
    raw`"\'"`,
    raw`"\x41"`,
    raw`"\0"`,
    raw`"\u12"`,
    raw`"\u12g4"`,
    raw`"\U0041"`,
    raw`"\u{41}"`,
    raw`"C:\Users"`,
    '"a\nb"',
    '"a\tb"',
    '"\0"',
    '"\x1f"',
    '"a\\\nb"',
  ],
  "bytes that are not UTF-8 (8.1)": [
    [0x80],
    [0xc3],
    [0xc0, 0xaf],
    [0xe0, 0x80, 0xaf],
    [0xed, 0xa0, 0x80],
    [0xf4, 0x90, 0x80, 0x80],
    [0xff],
  ].map((inner) => bytes('"', inner, '"')),
};

// The grammar allows these, but leaves their meaning open (6, 8.2).
const HALF_A_PAIR = /line 1, column \d+.*surrogate/;
const OPEN = [
  { text: raw`"\ud83d"`, fromRoute: "\ud83d", toolRefusal: HALF_A_PAIR },
  { text: raw`"\ude00\ud83d"`, fromRoute: "\ude00\ud83d", toolRefusal: HALF_A_PAIR },
  { text: "1e400", fromRoute: null, toolRefusal: /overflow.*'1e400'/ },
  { text: "-1e400", fromRoute: null, toolRefusal: /overflow.*'-1e400'/ },
];

for (const [reader, send] of Object.entries(READERS)) {
  for (const [rule, texts] of Object.entries(VALID)) {
    test(`${reader} reads ${rule}`, async () => {
      for (const text of texts) {
        const { status, value, message } = await send(text);
        assert.deepEqual([text, status, value], [text, 200, JSON.parse(text)], message);
      }
    });
  }

  for (const [rule, texts] of Object.entries(INVALID)) {
    test(`${reader} refuses bad ${rule}, and says where`, async () => {
      for (const text of texts) {
        const { status, message } = await send(text);
        assert.deepEqual([text, status], [text, 400]);
        assert.match(message, /line \d+, column \d+|at byte \d+|UTF-8/, `${text}: ${message}`);
      }
    });
  }
}

for (const reader of ["a route that only passes it on", "a route's script"]) {
  test(`${reader} keeps half a surrogate pair, and writes a huge number as null`, async () => {
    for (const { text, fromRoute } of OPEN) {
      const { status, value, message } = await READERS[reader](text);
      assert.deepEqual([text, status, value], [text, 200, fromRoute], message);
    }
  });
}

test("a tool refuses half a surrogate pair and a huge number, and says why", async () => {
  for (const { text, toolRefusal } of OPEN) {
    const { status, message } = await READERS["a tool"](text);
    assert.deepEqual([text, status], [text, 400]);
    assert.match(message, toolRefusal);
  }
});
