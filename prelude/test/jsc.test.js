// Tests what only the real engine can show: its stack frames, JSON source text and the frozen
// global.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { bundleFolder } from "./support/bundles.js";

const main = fileURLToPath(new URL("support/jsc-main.js", import.meta.url));

function printedBy(source) {
  const options = { encoding: "utf8", timeout: 60_000 };
  const printed = execFileSync("jsc", [main, "--", bundleFolder, source], options);
  return printed.replaceAll(`${bundleFolder}/`, "").trim();
}

const outcomeOf = (source) => JSON.parse(printedBy(source));

test("an integer beyond 2^53 is a BigInt and leaves with the same digits", () => {
  const printed = printedBy(`
    const list = input.parseBigJson("[9007199254740993, -9007199254740993, 9007199254740991, 1e30]");
    return [list, list.map((item) => typeof item)];`);
  const numbers = "[9007199254740993,-9007199254740993,9007199254740991,1e+30]";
  assert.equal(printed, `{"result":[${numbers},["bigint","bigint","number","number"]]}`);
});

test("an error names the user's own variables and lines", () => {
  const source =
    'import {\n  Buffer,\n} from "buffer";\nfunction read() {\n  user.name;\n}\nread();';
  assert.deepEqual(outcomeOf(source).error, {
    message: "undefined is not an object (evaluating 'user.name')",
    kind: "TypeError on line 5",
    stack: "at read (jsrunner_1.value:5)\nat jsrunner_1.value:7",
  });
});

test("a failed request points at the line that made it", () => {
  const { error } = outcomeOf('\n\nawait httpClient.get("http://127.0.0.1/");');
  assert.deepEqual(error, {
    message: "Request failed: refused",
    kind: "Error on line 3",
    stack: "at jsrunner_1.value:3",
    isUnanswered: true,
  });
});

test("a failed command points at the line that made it", () => {
  const { error } = outcomeOf('\n\nawait kv.get("a");');
  assert.deepEqual(error, {
    message: "refused",
    kind: "Error on line 3",
    stack: "at jsrunner_1.value:3",
  });
  assert.match(outcomeOf("client.a").error.message, /evaluating 'client\.a'/);
});

test("nothing can be left on the real global object", () => {
  const { result } = outcomeOf(`
    this.a = 1;
    Function("b = 1; JSON = 1")();
    Object.getPrototypeOf(globalThis).c = 1;
    return [Function("return [typeof a, typeof b, typeof JSON]")(), typeof c];`);
  assert.deepEqual(result, [["undefined", "undefined", "object"], "undefined"]);
});

test("the packages load beside the frozen global object", () => {
  const { result } = outcomeOf(String.raw`
    import { z } from "zod";
    import _ from "underscore";
    import dayjs from "dayjs";
    import utc from "dayjs/plugin/utc";
    import timezone from "dayjs/plugin/timezone";
    dayjs.extend(utc);
    dayjs.extend(timezone);
    return [
      ["https://example.com/", "example"].map((text) => z.url().safeParse(text).success),
      ["aGk=", "a"].map((text) => z.base64().safeParse(text).success),
      z.file().safeParse(new File([], "a.txt")).success,
      _.chunk([1, 2, 3], 2),
      dayjs(0).tz("Asia/Tokyo").format(),
      new URL("../b?q=\u00e9", "https://b\u00fccher.example/a/").href,
      [...new URLSearchParams(new Map([["a", "1"]]))],
      atob(Buffer.from("hi").toString("base64url")),
      structuredClone(new Map([[1, 2]])) instanceof Map,
      AbortSignal.abort().reason.name,
    ];`);
  assert.deepEqual(result, [
    [true, false],
    [true, false],
    true,
    [[1, 2], [3]],
    "1970-01-01T09:00:00+09:00",
    "https://xn--bcher-kva.example/b?q=%C3%A9",
    [["a", "1"]],
    "hi",
    true,
    "AbortError",
  ]);
});
