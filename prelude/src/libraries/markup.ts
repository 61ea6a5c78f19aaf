// Extracts the visible text of an HTML page or an XML feed.

import { Parser } from "htmlparser2";

const hiddenElements = new Set(["noscript", "script", "style", "svg", "template"]);
const inlineElements = new Set(
  "a abbr b cite code em font i kbd mark q s small span strong sub sup time u wbr".split(" "),
);
const feedRoots = new Set(["feed", "rss", "rdf:RDF"]);
const rssHtmlElements = new Set(["description", "content:encoded", "itunes:summary"]);

/** Joins pieces of text, with one space or one line break wherever there were any. */
class Lines {
  text = "";
  #gap = "";

  separate(gap: " " | "\n"): void {
    if (this.#gap !== "\n") this.#gap = gap;
  }

  add(piece: string): void {
    for (const [index, word] of piece.split(/[\p{Cc} \xa0]+/u).entries()) {
      if (index > 0) this.separate(" ");
      if (word === "") continue;
      this.text += this.text === "" ? word : this.#gap + word;
      this.#gap = "";
    }
  }
}

function readHtml(html: string, lines: Lines, isXhtml = false): void {
  let hiddenDepth = 0;
  const onTag = (name: string, depthChange: number) => {
    if (hiddenElements.has(name)) hiddenDepth += depthChange;
    if (!inlineElements.has(name)) lines.separate(name === "td" || name === "th" ? " " : "\n");
  };
  const ontext = (text: string) => {
    if (hiddenDepth === 0) lines.add(text);
  };
  const handler = {
    onopentagname: (name: string) => onTag(name, 1),
    onclosetag: (name: string) => onTag(name, -1),
    ontext,
  };
  new Parser(handler, { recognizeSelfClosing: isXhtml, recognizeCDATA: isXhtml }).end(html);
}

/**
 * Feeds carry their articles as HTML, escaped or in CDATA, so that content is parsed again as HTML.
 */
function readXml(xml: string, lines: Lines): string | undefined {
  let root: string | undefined;
  let html: string | undefined;
  const onTag = (name: string) => {
    if (html !== undefined) readHtml(html, lines);
    html = undefined;
    if (!inlineElements.has(name)) lines.separate("\n");
  };
  const handler = {
    onopentag(name: string, { type }: Record<string, string>) {
      root ??= name;
      onTag(name);
      const holdsHtml = rssHtmlElements.has(name) || type === "html" || type === "text/html";
      if (holdsHtml && feedRoots.has(root)) html = "";
    },
    onclosetag: onTag,
    ontext(text: string) {
      if (html === undefined) lines.add(text);
      else html += text;
    },
  };
  new Parser(handler, { xmlMode: true }).end(xml);
  onTag("");
  return root;
}

function toText(markup: string, isXml: boolean): string {
  // Feeds are often served as text/html, and XHTML as XML.
  const mayBeXml = isXml || /^\s*<(\?xml|rss|feed)\b/.test(markup);
  if (mayBeXml) {
    const lines = new Lines();
    if (readXml(markup, lines)?.toLowerCase() !== "html") return lines.text;
  }
  const lines = new Lines();
  readHtml(markup, lines, mayBeXml);
  return lines.text;
}

export default { toText };
