// `httprequest`, `httpClient` and a script's `fetch` make the same exchange as Node's `fetch`, with
// the same keep-alive servers. What those receive, and what the clients read, must be equal.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { inspect, MIMEType } from "node:util";
import { runInThisContext } from "node:vm";

import { chainRunner, returns } from "../support/chains.js";
import { asBytes, CLIENTS, httpClientsOf } from "../support/http-clients.js";
import {
  BODIES,
  CONTENTS,
  ENCODINGS,
  HEADERS,
  METHODS,
  REDIRECT_STATUSES,
  Samples,
  URL_PIECES,
} from "../support/http-samples.js";
import { startEasel, startMock } from "../support/index.js";
import { seededRandom } from "../support/random-kills.js";
import { WAIT_MS_MAX } from "../support/waiting.js";

const SEED = process.env.SEED ?? 1;
const RANDOM_EXCHANGES = 60;
const REDIRECTS_MAX = 5;

const OK = { status: 200, headers: { "content-type": "text/plain" }, body: "ok", as: "text" };

// A client chooses these for itself, unless the request names them.
const OWN_HEADERS = ["user-agent", "accept-encoding", "accept-language", "sec-fetch-mode"];

const easel = await startEasel();
after(() => easel.stop());
const send = httpClientsOf(easel);
const { output } = chainRunner(easel);

const samplesFor = (name) => new Samples(seededRandom(`${SEED} ${name}`));
const redirectTo = (location, status = 302) => ({ status, headers: { location }, body: "" });

// The exchange under way. Both servers take their replies from it, in turn.
let current;

function answer(request, response) {
  const { status, headers, body, chunkBytes } = current.replies[current.requests.length] ?? OK;
  current.requests.push(request);
  const bytes = Buffer.from(body);
  if (!chunkBytes) {
    response.writeHead(status, { ...headers, "content-length": bytes.length }).end(bytes);
    return;
  }
  response.writeHead(status, headers);
  for (let at = 0; at < bytes.length; at += chunkBytes) {
    response.write(bytes.subarray(at, at + chunkBytes));
  }
  response.end();
}

const home = await startMock(answer);
const elsewhere = await startMock(answer);

async function observe(replies, act) {
  current = { replies, requests: [] };
  const outcome = await act();
  return { outcome, requests: current.requests };
}

/** Spells a type in one way, without the boundary, which is random. */
function describeType(header) {
  if (header === undefined) return {};
  const type = new MIMEType(header);
  const boundary = type.params.get("boundary");
  type.params.delete("boundary");
  return { type: String(type).toLowerCase(), boundary };
}

function describeRequest({ method, url, headers, body }, givenHeaders) {
  const { "content-type": typeHeader, "content-length": length, ...others } = headers;
  delete others.connection;
  for (const name of OWN_HEADERS) if (!new Headers(givenHeaders).has(name)) delete others[name];
  const { type, boundary } = describeType(typeHeader);
  const bytes = body.toString("latin1");
  return {
    method,
    url,
    headers: others,
    type,
    hasLength: length !== undefined,
    body: boundary ? bytes.replaceAll(boundary, "BOUNDARY").trimEnd() : bytes,
  };
}

function describeOutcome({ error, status, headers, data }) {
  return error ? { error } : { status, note: headers["x-note"], data };
}

async function readByNode(reply, { as, charset }) {
  if (as === "bytes") return asBytes(await reply.arrayBuffer());
  // Node's `text` takes all for UTF-8, where Easel reads the charset that the reply declares.
  if (charset) return new TextDecoder(charset).decode(await reply.arrayBuffer());
  return reply[as]();
}

async function sendByNode({ url, method, headers, body }, reading) {
  const request = new Request(url, { method, headers, body: runInThisContext(`(${body})`) });
  const reply = await fetch(url, {
    method,
    headers: request.headers,
    // After a 307, Node 20 cannot send bytes or a FormData again, but it can send a Blob.
    body: request.body && new Blob([await request.arrayBuffer()]),
    signal: AbortSignal.timeout(WAIT_MS_MAX),
  });
  const data = await readByNode(reply, reading);
  return { status: reply.status, headers: Object.fromEntries(reply.headers), data };
}

/** Two clients choose a body's type where none is given, as http-client-bodies.test.js has it. */
function allowChosenType(actual, expected) {
  const isUnlabelledBytes = !expected.type && actual.type === "application/octet-stream";
  const isBlank = expected.body === "" && !actual.type;
  return isUnlabelledBytes || isBlank ? { ...actual, type: expected.type } : actual;
}

/** Makes one exchange by Node and by the client. Returns the requests that the client made. */
async function assertAgrees(client, { target = "/", method = "GET", ...rest }, replies = [OK]) {
  const request = { url: home.url + target, method, ...rest };
  const reading = replies.at(-1);
  const byNode = await observe(replies, () => sendByNode(request, reading));
  const byEasel = await observe(replies, () => send(client, { ...request, as: reading.as }));
  assert.equal(byNode.requests.length, replies.length);

  const describe = ({ requests, outcome }) => ({
    requests: requests.map((each) => describeRequest(each, request.headers)),
    outcome: describeOutcome(outcome),
  });
  const [actual, expected] = [describe(byEasel), describe(byNode)];
  if (client !== "fetch" && !new Headers(request.headers).has("content-type")) {
    actual.requests = actual.requests.map((each, at) =>
      allowChosenType(each, expected.requests[at] ?? {}),
    );
  }
  try {
    assert.deepEqual(actual, expected);
  } catch (error) {
    const exchange = inspect({ request, replies }, { depth: 4, maxStringLength: 200 });
    throw new Error(`${error.message}\nThe exchange was ${exchange}`, { cause: error });
  }
  return byEasel.requests;
}

const CREDENTIALS = { Authorization: "Bearer a", Cookie: "a=1", "X-Trace": "t" };

const LOCATIONS = ["next", "../up", "?page=2", "/a b?c d", "/%c3%a9/%2F?%41", "/a#b", "/{a}?'b'"];

for (const client of CLIENTS) {
  for (const piece of URL_PIECES) {
    test(`${client} sends ${JSON.stringify(piece)} in a path and a query as Node does`, async () => {
      await assertAgrees(client, { target: `/shop/${piece}/end?key=${piece}` });
    });
  }

  for (const [name, value] of [...HEADERS, ["X-Latin", "café"]]) {
    test(`${client} sends the header ${name} as Node does`, async () => {
      await assertAgrees(client, { headers: { [name]: value } });
    });
  }

  for (const [kind, make] of Object.entries(BODIES)) {
    test(`${client} sends ${kind} as Node does (SEED=${SEED})`, async () => {
      await assertAgrees(client, { method: "POST", body: make(samplesFor(kind)) });
    });
  }

  for (const status of REDIRECT_STATUSES) {
    test(`${client} follows a ${status} as Node does, within an origin and out of it`, async () => {
      for (const method of METHODS) {
        const headers = { ...CREDENTIALS, "Content-Type": "text/csv" };
        const request = { method, headers, body: method.startsWith("P") ? '"a,é"' : undefined };
        const hops = ["/near", `${elsewhere.url}/far`, `${home.url}/back`];
        await assertAgrees(client, request, [...hops.map((to) => redirectTo(to, status)), OK]);
      }
    });
  }

  test(`${client} drops the headers that describe a body with that body, as Node does`, async () => {
    const headers = { "Content-Language": "de", "Content-Encoding": "identity" };
    await assertAgrees(client, { method: "POST", headers, body: '"a"' }, [redirectTo("/b"), OK]);
  });

  for (const location of LOCATIONS) {
    test(`${client} follows the Location ${location} as Node does`, async () => {
      await assertAgrees(client, { target: "/shop/a/b?c=d" }, [redirectTo(location), OK]);
    });
  }

  test(`${client} ignores the body of a redirect, as Node does`, async () => {
    const headers = { location: "/next", "content-encoding": "gzip" };
    await assertAgrees(client, {}, [{ status: 302, headers, body: "This is not gzip." }, OK]);
  });

  test(`${client} keeps no cookie that a redirect sets, as Node does`, async () => {
    const headers = { location: "/next", "set-cookie": "id=1" };
    await assertAgrees(client, {}, [{ status: 302, headers, body: "" }, OK]);
  });

  test(`${client} keeps an API key from another origin, unlike Node`, async () => {
    const replies = [redirectTo("/near"), redirectTo(elsewhere.url), OK];
    const request = { url: home.url, headers: { "X-Api-Key": "k" } };
    const { requests } = await observe(replies, () => send(client, request));
    const keys = requests.map(({ headers }) => headers["x-api-key"]);
    assert.deepEqual(keys, ["k", "k", undefined]);
  });

  for (const content of Object.keys(CONTENTS)) {
    test(`${client} reads ${content} as Node does (SEED=${SEED})`, async () => {
      await assertAgrees(client, {}, [samplesFor(content).reply(content, "none")]);
    });
  }

  for (const encoding of Object.keys(ENCODINGS)) {
    test(`${client} reads the encoding "${encoding}" as Node does (SEED=${SEED})`, async () => {
      await assertAgrees(client, {}, [samplesFor(encoding).reply("JSON", encoding)]);
    });
  }

  test(`${client} reads a header in Latin-1 as Node does`, async () => {
    await assertAgrees(client, {}, [{ ...OK, headers: { ...OK.headers, "x-note": "café" } }]);
  });

  test(`${client} agrees with Node on random exchanges (SEED=${SEED})`, async () => {
    const samples = samplesFor(client);
    const connections = new Set();
    for (let count = 0; count < RANDOM_EXCHANGES; count += 1) {
      const redirects = samples.several(samples.pick([0, REDIRECTS_MAX]), () =>
        samples.redirect([home.url, elsewhere.url]),
      );
      const [first] = await assertAgrees(client, samples.request(), [
        ...redirects,
        samples.reply(),
      ]);
      connections.add(first.connection);
    }
    assert.ok(connections.size < RANDOM_EXCHANGES / 4, `It opened ${connections.size} connections`);
  });
}

/** Runs as it is in Node and in a script. */
async function fetchAndRead(url, options) {
  const reply = await fetch(url, options).catch((error) => error);
  if (reply instanceof Error) return { thrown: reply.name };
  const { status, statusText, ok, redirected, headers } = reply;
  const cookies = headers.getSetCookie();
  return { status, statusText, ok, redirected, url: reply.url, cookies, text: await reply.text() };
}

const replyOf = (status, body = "", headers = {}) => ({ status, headers, body });
const BROKEN_UTF8 = Buffer.from("61ff62c328e282f09f98eda080c0af", "hex");

// The options of a `fetch`, and the replies that it gets.
const FETCHES = {
  "a HEAD": [{ method: "HEAD" }, replyOf(200, "unsent", { "content-encoding": "gzip" })],
  "a HEAD that gets a 303": [{ method: "HEAD" }, redirectTo("/next", 303), OK],
  "an OPTIONS": [{ method: "OPTIONS" }, replyOf(204)],
  "a DELETE with a body": [{ method: "DELETE", body: "a" }, redirectTo("/next", 301), OK],
  "a method of WebDAV": [{ method: "PROPFIND", body: "<a/>" }, replyOf(207, "<b/>")],
  "a method in lower case": [{ method: "post", body: "a" }, OK],
  "a GET with a body": [{ body: "a" }],
  "a repeated header": [{ headers: ["1", "2"].map((value) => ["X-Tag", value]) }, OK],
  "a header with a line break": [{ headers: { "X-Note": "a\r\nb" } }],
  "a manual redirect": [{ redirect: "manual" }, redirectTo("/next")],
  "a forbidden redirect": [{ redirect: "error" }, redirectTo("/next")],
  "a redirect to the same URL": [{}, redirectTo("/start"), OK],
  "a redirect with no Location": [{}, replyOf(302, "Lost")],
  "a 201 with a Location": [{}, redirectTo("/next", 201)],
  "a 304": [{}, replyOf(304)],
  "a 404": [{}, replyOf(404, "Not here")],
  "a 503": [{ method: "POST", body: "a" }, replyOf(503, "Later", { "retry-after": "0" })],
  "two cookies": [{}, replyOf(200, "", { "set-cookie": ["a=1, 2", "b=3; Path=/"] })],
  "broken UTF-8": [{}, replyOf(200, BROKEN_UTF8, { "content-type": "text/plain" })],
};

for (const [what, [options, ...replies]] of Object.entries(FETCHES)) {
  test(`fetch agrees with Node on ${what}`, async () => {
    const args = [`${home.url}/start#part`, options];
    const inScript = [returns(`(${fetchAndRead})(...${JSON.stringify(args)})`)];
    const describe = ({ requests, outcome }) => ({
      requests: requests.map((each) => describeRequest(each, {})),
      outcome,
    });
    const byNode = await observe(replies, () => fetchAndRead(...args));
    const byEasel = await observe(replies, () => output(inScript));
    assert.equal(byNode.requests.length, replies.length);
    assert.deepEqual(describe(byEasel), describe(byNode));
  });
}
