import assert from "node:assert/strict";

import { assertMentions } from "./support/canvas-ops.js";
import { respond } from "./support/chains.js";
import { causeOf, given, group, js, raw, startDatabases, where } from "./support/databases.js";

const { testBoth, output, failure } = await startDatabases();

const newNotes = (db) =>
  db.table("id INTEGER PRIMARY KEY, owner TEXT, n INTEGER", "VALUES (1, 'ann', 0), (2, 'bob', 0)");
const untouched = async (db, table) => assert.deepEqual(await db.values(table, "n"), [0, 0]);

const OWNER = where("owner", "eq", js("input.owner"));
const OPTIONAL_OWNER = { ...OWNER, optional: true };
const WITHOUT_OWNER = { body: {} };
const WRITERS = { update: given({ n: 1 }), delete: {} };

const WITH_A_GAP = {
  "its only value": [OWNER],
  "one value of two": [where("id", "gt", 0), OWNER],
  "a value in a group": [where("id", "gt", 0), group(group(OWNER))],
  "a raw placeholder": [where("id", "gt", 0), raw("owner = {{ input.owner }}")],
  "a not_in list": [where("owner", "not_in", js("input.owner"))],
  "the text to search for": [where("owner", "contains", js("input.owner"))],
};

for (const [type, data] of Object.entries(WRITERS)) {
  for (const [name, conditions] of Object.entries(WITH_A_GAP)) {
    testBoth(`db_${type} fails when ${name} is undefined, and names the condition`, async (db) => {
      const table = await newNotes(db);
      const error = await failure([db.block(type, table, { ...data, conditions })], WITHOUT_OWNER);
      assertMentions(causeOf(error), "undefined", /owner|conditions\[\d\]/);
      await untouched(db, table);
    });
  }

  testBoth(`db_${type} skips an optional condition`, async (db) => {
    const conditions = [where("id", "eq", 1), OPTIONAL_OWNER];
    const write = db.block(type, await newNotes(db), { ...data, conditions });
    assert.equal((await output([write], { body: { owner: "bob" } })).count, 0);
    assert.equal((await output([write], WITHOUT_OWNER)).count, 1);
  });

  testBoth(`db_${type} left with no condition needs allRows`, async (db) => {
    const table = await newNotes(db);
    const fields = { ...data, conditions: [group(OPTIONAL_OWNER)] };
    assertMentions(
      causeOf(await failure([db.block(type, table, fields)], WITHOUT_OWNER)),
      "allRows",
    );
    await untouched(db, table);
    const write = db.block(type, table, { ...fields, allRows: true });
    assert.equal((await output([write], WITHOUT_OWNER)).count, 2);
  });

  testBoth(`allRows does not excuse an undefined condition in db_${type}`, async (db) => {
    const table = await newNotes(db);
    await failure(
      [db.block(type, table, { ...data, conditions: [OWNER], allRows: true })],
      WITHOUT_OWNER,
    );
    await untouched(db, table);
  });

  testBoth(`null, empty text and an empty list match no row in db_${type}`, async (db) => {
    const table = await newNotes(db);
    for (const condition of [
      where("owner", "eq", null),
      where("owner", "eq", ""),
      where("id", "in", []),
    ]) {
      const write = db.block(type, table, { ...data, conditions: [condition] });
      assert.equal((await output([write])).count, 0);
    }
  });

  testBoth(`null as the text to search for does not widen db_${type}`, async (db) => {
    const table = await newNotes(db);
    const conditions = [where("owner", "contains", js("null"))];
    await failure([db.block(type, table, { ...data, conditions })]);
    await untouched(db, table);
  });

  testBoth(`a misspelt column does not widen db_${type}`, async (db) => {
    const table = await newNotes(db);
    const write = db.block(type, table, { ...data, conditions: [where("onwer", "neq", "ann")] });
    assertMentions(causeOf(await failure([write])), "onwer");
    await untouched(db, table);
  });
}

testBoth("looking one row up by an undefined value finds nobody's row", async (db) => {
  const table = await newNotes(db);
  const branches = { success: [respond()], failure: [respond("404")] };
  for (const lookUp of [
    db.block("getsingle", table, { conditions: [OWNER] }),
    db.block("exists", table, { conditions: [OWNER] }, branches),
  ]) {
    assertMentions(causeOf(await failure([lookUp], WITHOUT_OWNER)), "undefined");
  }
});

testBoth("a look-up skips an optional condition", async (db) => {
  const conditions = [OPTIONAL_OWNER, where("id", "eq", 2)];
  const lookUp = db.block("getsingle", await newNotes(db), { conditions });
  assert.equal((await output([lookUp], WITHOUT_OWNER)).owner, "bob");
});
