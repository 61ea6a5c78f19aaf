// A mock for runs to act on, which counts their calls, and can hold or fail them.

import assert from "node:assert/strict";

import { script } from "./builders.js";
import { block } from "./chains.js";
import { startMock } from "./mock-server.js";
import { uniqueName } from "./names.js";
import { eventually } from "./waiting.js";

/** Stands for all of an endpoint's calls, in `hold` or `fail`. */
export const EVERY = { includes: () => true };

/** In `answers`, closes the connection once the request has arrived whole. */
export const LOST = Symbol("lost");

/** One address of the mock, which counts its calls from 1. */
class Endpoint {
  count = 0;
  /** What `write` steps have sent, and reads as JSON in `?value=`, in order. */
  values = [];
  /** The `Idempotency-Key` of each call. */
  keys = [];
  #held = [];
  #hangUps = 0;
  #hold;
  #fail;
  #answers;

  constructor(url, { hold = [], fail = [], answers = {} }) {
    this.url = url;
    this.#hold = hold;
    this.#fail = fail;
    this.#answers = answers;
  }

  /** A step that makes a GET, and passes its input on. */
  read() {
    return script(`await httpClient.get("${this.url}"); return input;`);
  }

  /** A step that POSTs what `expression` gives, and passes its input on. */
  write(expression = "input") {
    return script(`await httpClient.post("${this.url}", { value: ${expression} }); return input;`);
  }

  /** As `write`, but an `httprequest` block with more `data`, which outputs the answer. */
  post(expression = "input", data = {}) {
    const body = { value: `js: return ${expression}` };
    return block("httprequest", { method: "POST", url: this.url, body, ...data });
  }

  reached(count = 1) {
    return eventually(() => {
      assert.ok(this.count >= count, `${this.count} of ${count} calls: ${this.#shownValues()}`);
    });
  }

  /** Waits until a caller has hung up without its answer. */
  dropped() {
    return eventually(() => this.#hangUps > 0);
  }

  /** Answers the call that has been held longest. */
  releaseOne() {
    this.#held.shift()();
  }

  /** Answers the calls that are held, and holds no more. */
  release() {
    this.#hold = [];
    for (const answer of this.#held.splice(0)) answer();
  }

  receive({ method, query, headers, text }, response) {
    this.count += 1;
    const call = this.count;
    if (method === "POST") this.values.push(JSON.parse(text).value);
    else if (query.has("value")) this.values.push(JSON.parse(query.get("value")));
    this.keys.push(headers["idempotency-key"]);
    response.on("close", () => (this.#hangUps += response.writableEnded ? 0 : 1));
    const answer = () => this.#answer(call, response);
    if (this.#hold.includes(call)) this.#held.push(answer);
    else answer();
  }

  #answer(call, response) {
    const planned = this.#answers[call] ?? { status: this.#fail.includes(call) ? 500 : 200 };
    if (planned === LOST) return response.destroy();
    const { status = 200, headers, body = { call } } = planned;
    response.writeHead(status, { "content-type": "application/json", ...headers });
    response.end(JSON.stringify(body));
  }

  #shownValues() {
    return JSON.stringify(this.values).slice(0, 500);
  }
}

/**
 * Starts a mock, and returns a function that adds an endpoint to it. `hold` lists the calls that
 * wait for `release`, and `fail` those that get a 500. `answers` maps a call's number to any other
 * `{status, headers, body}`, or to `LOST`.
 */
export async function startEndpoints() {
  const endpoints = new Map();
  const mock = await startMock((request, response) =>
    endpoints.get(request.path).receive(request, response),
  );
  return (options = {}) => {
    const path = `/${uniqueName("endpoint")}/`;
    endpoints.set(path, new Endpoint(mock.url + path, options));
    return endpoints.get(path);
  };
}
