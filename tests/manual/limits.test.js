// docs/limits.md has a row for each limit in limits.h. A failure prints the rows to add or correct.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

const SIZES = { GiB: 1024 ** 3, MiB: 1024 ** 2, KiB: 1024 };
const DAY_MS = 86_400_000;
const TIMES = { years: 365 * DAY_MS, days: DAY_MS, h: 3_600_000, min: 60_000, s: 1000, ms: 1 };
const UNITS = { ...SIZES, ...TIMES, kib: SIZES.KiB, mib: SIZES.MiB, gib: SIZES.GiB };

const read = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), "utf8");

/** Reads a value as either file spells it: `32 * kib`, `32 KiB`, `75s` or `std::chrono::days{7}`. */
function quantityOf(text) {
  const plain = text.replace(/std::chrono::(\w+)\{(.+)\}/, "$2 $1").replace(/[',]/g, "");
  const [, number, unit] = /^([\d.]+)[\s*]*([a-z]*)$/i.exec(plain) ?? [];
  assert.ok(unit === "" || unit in UNITS, `"${text}" is not a number with a known unit`);
  return { amount: number * (UNITS[unit] ?? 1), isTime: unit in TIMES };
}

function textOf(name, { amount, isTime }) {
  const units = isTime ? TIMES : name.includes("bytes") ? SIZES : {};
  const [unit, size] = Object.entries(units).find(([, each]) => amount % each === 0) ?? ["", 1];
  return `${(amount / size).toLocaleString("en-US")} ${unit}`.trim();
}

const declared = [
  ...read("src/base/limits.h").matchAll(/^(?:inline constexpr| ) [\w:]+ (\w+) =\s+([^;]+);/gm),
]
  .filter(([, name]) => !(name in UNITS))
  .map(([, name, value]) => ({ name, value: textOf(name, quantityOf(value)) }));

const listed = [...read("docs/limits.md").matchAll(/^\| .+ \| (.+) \| `(\w+)` \|$/gm)].map(
  ([, value, name]) => ({ name, value: textOf(name, quantityOf(value)) }),
);

function rowsOnlyIn(limits, others) {
  return limits
    .filter(({ name, value }) => !others.some((each) => each.name === name && each.value === value))
    .map(({ name, value }) => `| ... | ${value} | \`${name}\` |`);
}

test("each declaration of limits.h is read, settings included", () => {
  const constants = read("src/base/limits.h").match(/constexpr (?!\S+ [kmg]ib )/g);
  const settings = /struct Limits \{([^]+?)\n\n/.exec(read("src/base/limits.h"))[1].match(/=/g);
  assert.equal(declared.length, constants.length + settings.length);
});

test("the page has each limit once, with its value, and no other", () => {
  assert.deepEqual(
    { toAdd: rowsOnlyIn(declared, listed), toRemove: rowsOnlyIn(listed, declared) },
    { toAdd: [], toRemove: [] },
  );
  assert.equal(listed.length, declared.length);
});
