import assert from "node:assert/strict";

import { assertMentions } from "../support/canvas-ops.js";
import { respond } from "../support/chains.js";
import {
  causeOf,
  given,
  group,
  idsOf,
  js,
  optional,
  or,
  raw,
  startDatabases,
  where,
} from "../support/databases.js";

const { testBoth, output, failure } = await startDatabases();

const newNotes = (db) =>
  db.table("id INTEGER PRIMARY KEY, owner TEXT, n INTEGER", "VALUES (1, 'ann', 0), (2, 'bob', 0)");
const untouched = async (db, table) => assert.deepEqual(await db.values(table, "n"), [0, 0]);

const OWNER = where("owner", "eq", js("input.owner"));
const OPTIONAL_OWNER = optional(OWNER);
const WITHOUT_OWNER = { body: {} };
const WRITERS = { update: given({ n: 1 }), delete: {} };

const WITH_A_GAP = {
  "its only value": [OWNER],
  "one value of two": [where("id", "gt", 0), OWNER],
  "a value in a group": [where("id", "gt", 0), group(group(OWNER))],
  "a raw placeholder": [where("id", "gt", 0), raw("owner = {{ input.owner }}")],
  "a not_in list": [where("owner", "not_in", js("input.owner"))],
  "the text to search for": [where("owner", "contains", js("input.owner"))],
  "an in list": [where("owner", "in", js("input.owner"))],
  "one side of an or": [where("id", "eq", 1), or(OWNER)],
  "a column's name": [where(js("input.owner"), "eq", "ann")],
  "a value that its script spells out": [where("owner", "eq", js("input.owner || undefined"))],
};

const READERS = {
  db_getall: ["getall", {}],
  "db_getall by cursor": ["getall", { paging: "cursor" }],
  db_count: ["count", {}],
  db_getsingle: ["getsingle", {}],
};

for (const [reader, [type, data]] of Object.entries(READERS)) {
  testBoth(`${reader} fails wherever a condition is undefined, and names it`, async (db) => {
    const table = await newNotes(db);
    for (const conditions of Object.values(WITH_A_GAP)) {
      const read = db.block(type, table, { ...data, conditions });
      const error = await failure([read, respond()], WITHOUT_OWNER);
      assertMentions(causeOf(error), "undefined", "optional", /conditions\[\d\]/);
    }
  });

  testBoth(`${reader} fails when a join's condition is undefined`, async (db) => {
    const on = [where("theirs.owner", "eq", js("input.owner"))];
    const joins = [{ table: await newNotes(db), alias: "theirs", on }];
    const read = db.block(type, await newNotes(db), {
      ...data,
      joins,
      columns: type === "count" ? undefined : ["theirs.owner"],
    });
    assertMentions(causeOf(await failure([read, respond()], WITHOUT_OWNER)), "undefined");
  });
}

testBoth("db_getall and db_count skip an optional condition", async (db) => {
  const table = await newNotes(db);
  const data = { conditions: [OPTIONAL_OWNER] };
  assert.deepEqual(idsOf(await output([db.block("getall", table, data)], WITHOUT_OWNER)), [1, 2]);
  assert.equal(await output([db.block("count", table, data)], WITHOUT_OWNER), 2);
  assert.equal(await output([db.block("count", table, data)], { body: { owner: "bob" } }), 1);
});

testBoth("a list with an undefined member fails, and widens no read", async (db) => {
  const table = await newNotes(db);
  for (const operator of ["in", "not_in", "between"]) {
    const conditions = [where("owner", operator, js("['ann', input.owner]"))];
    await failure([db.block("getall", table, { conditions }), respond()], WITHOUT_OWNER);
  }
});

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
