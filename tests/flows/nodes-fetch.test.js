import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:net";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

import { assertMentions } from "../support/canvas-ops.js";
import {
  ALLOW_LOOPBACK,
  code,
  gives,
  line,
  node,
  putFile,
  startFlowServer,
} from "../support/flows.js";
import { startMock, temporaryFolder } from "../support/index.js";

const MB = 1024 * 1024;
const HTML = { "content-type": "text/html; charset=utf-8" };
const PLAIN = { "content-type": "text/plain" };

const proxy = await startMock();
const env = { http_proxy: proxy.url, HTTP_PROXY: proxy.url, ALL_PROXY: proxy.url };
const { flows } = await startFlowServer({ toml: ALLOW_LOOPBACK, env });
const { flows: guarded } = await startFlowServer();

const fetches = (url, params = {}) => node("fetch", { url, ...params });
const siteOf = (body, headers, status = 200) =>
  startMock((_, response) => response.writeHead(status, headers).end(body));

const PAGE = `<!DOCTYPE html><html><head><style>p { color: red }</style>
<script>if (1 < 2) document.write("<p>scripted</p>");</script></head>
<body><h1>Fish &amp; chips</h1><p title="a > b">Zo&euml; says <b>hello</b></p><!-- a remark -->
<table><tr><td>left</td><td>right</td></tr></table></body></html>`;

const FEED = `<?xml version="1.0"?><rss version="2.0"><channel><title>News</title>
<item><title><![CDATA[Fish & chips]]></title><description><![CDATA[<p>Now <b>cheaper</b></p>]]></description></item>
<item><title>Tea</title><description>&lt;p&gt;Still &lt;i&gt;hot&lt;/i&gt;&lt;/p&gt;</description></item>
</channel></rss>`;

for (const [name, type, body, words] of [
  ["a feed", "application/rss+xml", FEED, "News Fish & chips Now cheaper Tea Still hot"],
  [
    "a page labelled iso-8859-1, as browsers do",
    "text/html; charset=iso-8859-1",
    Buffer.from("<p>\x93Caf\xe9\x94 \x80 3</p>", "latin1"),
    "“Café” € 3",
  ],
  [
    "a page labelled gb2312, as browsers do",
    "text/html; charset=gb2312",
    Buffer.from("d6d0cec4e946", "hex"),
    "中文镕",
  ],
  [
    "an XHTML page whose script closes itself",
    "application/xhtml+xml",
    '<html xmlns="http://www.w3.org/1999/xhtml"><head><script src="a.js"/></head><body><p>Caf&eacute;</p></body></html>',
    "Café",
  ],
  [
    "a page whose script holds an end tag",
    "text/html",
    '<div>Before<script>const ends = "</script" + "</div>"; hidden();</script></div><p>After</p>',
    "Before After",
  ],
]) {
  test(`fetch reads the words of ${name}`, async () => {
    const { url } = await siteOf(body, { "content-type": type });
    assert.equal((await flows.output(fetches(url))).trim().replace(/\s+/g, " "), words);
  });
}

test("a page becomes its text, without tags, scripts, styles or remarks", async () => {
  const { url, requests } = await siteOf(PAGE, HTML);
  const text = await flows.output(fetches(`${url}/news?day=1`));
  assert.equal(text.trim().replace(/\s+/g, " "), "Fish & chips Zoë says hello left right");
  assert.deepEqual(
    requests.map((each) => `${each.method} ${each.url}`),
    ["GET /news?day=1"],
  );
});

test("with strip_html off, a page stays as it is", async () => {
  const { url } = await siteOf(PAGE, HTML);
  assert.equal(await flows.output(fetches(url, { strip_html: false })), PAGE);
});

const latin1 = (text) => Buffer.from(text, "latin1");

// A reply's body and headers, and the text that they give.
const REPLIES = {
  "a charset in its header": [
    latin1("5 \xA4"),
    { "content-type": "text/plain; charset=ISO-8859-15" },
    "5 €",
  ],
  "a page in Big5": [
    latin1("<p>\xA4\xA4\xA4\xE5</p>"),
    { "content-type": 'text/html; charset="big5"' },
    "中文",
  ],
  "a charset in its meta tag": [
    latin1('<html><head><meta charset="windows-1252"></head><body>Zo\xEB \x80</body></html>'),
    { "content-type": "text/html" },
    "Zoë €",
  ],
  "UTF-8 and no charset": ["<p>Zoë 權證</p>", { "content-type": "text/html" }, "Zoë 權證"],
  "a BOM": ["\uFEFFhello", PLAIN, "hello"],
  gzip: [gzipSync("packed"), { ...PLAIN, "content-encoding": "gzip" }, "packed"],
  JSON: ['{"a":1}', { "content-type": "application/json" }, '{"a":1}'],
  "no body": ["", HTML, ""],
};

for (const [name, [body, headers, text]] of Object.entries(REPLIES)) {
  test(`a reply with ${name} is read`, async () => {
    const { url } = await siteOf(body, headers);
    assert.equal(await flows.output(fetches(url)), text);
  });
}

for (const [name, body, headers] of [
  ["a long reply", "x".repeat(5 * MB), PLAIN],
  [
    "a reply that inflates",
    gzipSync("x".repeat(20 * MB)),
    { ...PLAIN, "content-encoding": "gzip" },
  ],
]) {
  test(`of ${name}, the first 2 MB are read`, async () => {
    const { url } = await siteOf(body, headers);
    const graph = line(fetches(url, { strip_html: false }), code("return input.length;"));
    assert.equal(await flows.output(graph, { clip: false }), 2 * MB);
  });
}

for (const status of [301, 302, 307]) {
  test(`a ${status} is not followed, and the failure names the new URL`, async () => {
    const { url, requests } = await siteOf("", { location: "/moved" }, status);
    assertMentions((await flows.failed(fetches(url))).error, "n1", `${url}/moved`);
    assert.equal(requests.length, 1);
  });
}

test("an error status fails the step", async () => {
  const { url } = await siteOf("Gone fishing", PLAIN, 503);
  assertMentions((await flows.failed(fetches(url))).error, "n1", "503");
});

test("a connection that breaks fails the step", async () => {
  const { url } = await startMock((_, response) => response.destroy());
  assertMentions((await flows.failed(fetches(url))).error, "n1", "127.0.0.1");
});

test("a URL must start with http:// or https://, written or templated", async () => {
  const { port, requests } = await startMock();
  const file = putFile(temporaryFolder(), "note.txt", "local words");
  for (const url of [`file://${file}`, `ftp://127.0.0.1:${port}/`, `127.0.0.1:${port}/`]) {
    assertMentions(await flows.complaint(fetches(url)), "n1", /https?\b/);
    const run = await flows.failed(line(gives(url), fetches("{{n1}}")));
    assertMentions(run.error, "n2", /https?\b/);
  }
  assert.deepEqual(requests, []);
});

test("no proxy is used, since the guard would see only that", async () => {
  const { url } = await siteOf("direct", PLAIN);
  assert.equal(await flows.output(fetches(url)), "direct");
  assert.deepEqual(proxy.requests, []);
});

/** Counts the connections to one port of both loopback addresses, as localhost may name either. */
async function startLoopbackListener(t) {
  const listener = { port: 0, connections: 0 };
  for (const host of ["127.0.0.1", "::1"]) {
    const server = createServer((socket) => {
      listener.connections += 1;
      socket.destroy();
    });
    t.after(() => server.close());
    try {
      await once(server.listen(listener.port, host), "listening");
      listener.port = server.address().port;
    } catch (error) {
      const hasNoIpv6 = ["EADDRNOTAVAIL", "EAFNOSUPPORT"].includes(error.code);
      if (!hasNoIpv6) throw error;
    }
  }
  return listener;
}

for (const host of [
  "127.0.0.1",
  "localhost",
  "127.1",
  "2130706433",
  "0x7f.0.0.1",
  "0177.0.0.1",
  "[::ffff:127.0.0.1]",
]) {
  test(`the guard refuses loopback as ${host} before connecting, and names the way to allow it`, async (t) => {
    const listener = await startLoopbackListener(t);
    const run = await guarded.failed(fetches(`http://${host}:${listener.port}/`));
    assertMentions(run.error, "n1", /127\.0\.0\.1|::1\b/, /fetch\W+allow/);
    assert.equal(listener.connections, 0);
  });
}

test("the guard is not passed by a connection that httprequest left open", async () => {
  const { url, requests } = await startMock();
  const run = await guarded.failed(line(node("httprequest", { url }), fetches(url)));
  assertMentions(run.error, "n2", /fetch\W+allow/);
  assert.equal(requests.length, 1);
});

test("an allowed range exempts no address outside it", async (t) => {
  const own = await startFlowServer({ toml: '[fetch]\nallow = ["127.0.0.2/31"]\n' });
  t.after(() => own.easel.stop());
  const { url, requests } = await startMock();
  assertMentions((await own.flows.failed(fetches(url))).error, /fetch\W+allow/);
  assert.deepEqual(requests, []);
});
