import assert from "node:assert/strict";
import { once } from "node:events";
import { get } from "node:http";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";

import { inTime, startEasel } from "../support/index.js";
import { liveScript } from "../support/live-routes.js";

const READERS = 16;
const REPLY_BYTES = 9 * 1024 * 1024;
// That makes 200 KB/s, for twice as long as a crowded port lets a caller stall.
const TICK_MS = 100;
const BYTES_PER_TICK = 20_000;
const SLOW_TICKS = 45;

// Each word holds its own position, so a piece that is lost, repeated or moved shows.
const expected = Buffer.from(new Uint32Array(REPLY_BYTES / 4).map((_, index) => index).buffer);
const LARGE = `
  const words = new Uint32Array(${REPLY_BYTES / 4});
  for (let index = 0; index < words.length; index += 1) words[index] = index;
  return words.buffer;`;

/** Reads a reply only when told to, and counts the bytes that are right. */
class Reader {
  #reply;
  #position = 0;
  #isRight = true;

  constructor(reply) {
    this.#reply = reply.on("error", () => {});
  }

  readSome() {
    this.#take(this.#reply.read(BYTES_PER_TICK) ?? Buffer.alloc(0));
  }

  async readRest() {
    try {
      for await (const chunk of this.#reply) this.#take(chunk);
    } catch {
      return `${this.#reply.statusCode}, cut short`;
    }
    const isWhole = this.#isRight && this.#position === REPLY_BYTES;
    return `${this.#reply.statusCode}, ${isWhole ? "whole" : "other bytes"}`;
  }

  #take(chunk) {
    const end = this.#position + chunk.length;
    this.#isRight &&= chunk.equals(expected.subarray(this.#position, end));
    this.#position = end;
  }
}

test("slow readers get a large reply whole, while others are served", async (t) => {
  const easel = await startEasel();
  t.after(() => easel.kill());
  const large = await liveScript(easel, LARGE);
  const small = await liveScript(easel, "return input;", { method: "POST" });

  const readers = [];
  while (readers.length < READERS) {
    const request = get(easel.routesUrl + large.path, { agent: false }).on("error", () => {});
    t.after(() => request.destroy());
    const [reply] = await inTime("the start of a reply", once(request, "response"));
    readers.push(new Reader(reply));
  }

  const statuses = new Set();
  for (let tick = 0; tick < SLOW_TICKS; tick += 1) {
    for (const reader of readers) reader.readSome();
    const reply = await easel.fetch(small.path, { json: tick });
    statuses.add(reply.status);
    await Promise.all([reply.text(), sleep(TICK_MS)]);
  }

  const outcomes = await inTime("the rest", Promise.all(readers.map((each) => each.readRest())));
  assert.deepEqual(
    { outcomes, others: [...statuses] },
    { outcomes: Array(READERS).fill("200, whole"), others: [200] },
  );
});
