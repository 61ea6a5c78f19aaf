// Canvases that work on much data. Each shape takes the server and a size, and gives a `chain` and
// the output that is `expected` of it.

import { block, returns, savedAs } from "../tests/support/chains.js";
import { script } from "../tests/support/index.js";
import { gate, loop } from "../tests/support/runs.js";
import { forEachPage, NOTES_CHARS, startContacts } from "./contacts.js";

const TEXT_STEPS = 13;

const sumBelow = (count) => (count * (count - 1)) / 2;
const forEach = (executor) => block("foreachloop", { useParam: true }, { executor });

export const makeRows = (count) =>
  returns(`Array.from({ length: ${count} }, (_, id) => ({ id, name: "Row " + id, cents: id }))`);

const filterAndMap = (source, count) => ({
  chain: [
    source,
    returns("input.filter((row) => row.id % 2 === 0)"),
    returns("input.map((row) => ({ ...row, label: row.name.toUpperCase(), half: row.cents / 2 }))"),
    returns("{ total: input.reduce((sum, row) => sum + row.half, 0), last: input.at(-1).label }"),
  ],
  expected: { total: sumBelow(count / 2), last: `ROW ${count - 2}` },
});

export const appendedText = (_, rounds) => ({
  chain: [
    script('csv = "";'),
    loop(rounds, [script("csv += `${input},Customer ${input},paid\\n`;")]),
    script('const lines = csv.split("\\n"); return { lines: lines.length, last: lines.at(-2) };'),
  ],
  expected: { lines: rounds + 1, last: `${rounds - 1},Customer ${rounds - 1},paid` },
});

export const copiedList = (_, rounds) => ({
  chain: [
    script("list = [];"),
    loop(rounds, [script("list = [...list, { id: input }];")]),
    returns("{ total: list.reduce((sum, { id }) => sum + id, 0) }"),
  ],
  expected: { total: sumBelow(rounds) },
});

export function passedText(_, chars) {
  const change = (step) => returns(`input.replaceAll("<${step}>", "<${step + 1}>")`);
  const line = (step) => `<${step}>`.padEnd(99, " lorem ipsum") + "\n";
  const lines = chars / 100;
  return {
    chain: [
      returns(`${JSON.stringify(line(10))}.repeat(${lines})`),
      ...Array.from({ length: TEXT_STEPS }, (_, step) => change(10 + step)),
      returns("{ chars: input.length, last: input.slice(-100) }"),
    ],
    expected: { chars, last: line(10 + TEXT_STEPS) },
  };
}

export const pagedContacts = async (_, count) => ({
  chain: [
    script("contacts = [];"),
    forEachPage(await startContacts(), count, [script("contacts.push(...input.data);")]),
    returns("{ total: contacts.reduce((sum, { id, notes }) => sum + id + notes.length, 0) }"),
  ],
  expected: { total: sumBelow(count) + count * NOTES_CHARS },
});

export const savedList = (_, count) => ({
  chain: [
    script("total = 0;"),
    savedAs("rows", makeRows(count)),
    forEach([script("total += outputs.rows[input.id].cents;")]),
    returns("{ total }"),
  ],
  expected: { total: sumBelow(count) },
});

export const gatedRounds = (_, rounds) => ({
  chain: [
    script("approved = 0;"),
    makeRows(rounds),
    forEach([gate(), script('if (input === "approved") approved += 1;')]),
    returns("{ approved }"),
  ],
  expected: { approved: rounds },
});

export const computedRows = (_, count) => filterAndMap(makeRows(count), count);

export async function storedRows(easel, count) {
  const sql = `
    CREATE TABLE sales (id integer PRIMARY KEY, name text NOT NULL, cents integer NOT NULL);
    WITH RECURSIVE ids (id) AS (SELECT 0 UNION ALL SELECT id + 1 FROM ids WHERE id + 1 < ${count})
    INSERT INTO sales SELECT id, 'Row ' || id, id FROM ids`;
  await easel.call("save_migration", { integrationId: "main", name: "Sales", sql });
  return filterAndMap(block("db_getall", { connection: "main", tableName: "sales" }), count);
}

export const arithmetic = (_, count) => ({
  chain: [
    script(`
      let total = 0;
      for (let number = 0; number < ${count}; number += 1) total += number % 1000;
      return { total };`),
  ],
  expected: { total: (count / 1000) * sumBelow(1000) },
});
