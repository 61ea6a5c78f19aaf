import assert from "node:assert/strict";

import { assertMentions } from "../support/canvas-ops.js";
import { createCatalogue } from "../support/catalogue.js";
import {
  causeOf,
  column,
  group,
  idsOf,
  js,
  literal,
  optional,
  or,
  raw,
  startDatabases,
  where,
} from "../support/databases.js";

const { testBoth, onBoth, output, failure } = await startDatabases();
await onBoth(createCatalogue);

const ALL = [1, 2, 3, 4, 5];
const MISSING = js("undefined");
const compare = (attribute, operator, value) => ({ attribute, operator, value });

// The conditions, and the ids of the rows that they match.
const MATCHES = {
  "no condition matches every row": [[], ALL],
  "eq respects letter case": [where("name", "eq", "Apple"), [1]],
  "neq leaves out nulls, as SQL does": [where("stock", "neq", 10), [1, 3]],
  "gt leaves out the bound": [where("stock", "gt", 5), [2, 4]],
  "gte takes in the bound": [where("stock", "gte", 5), [1, 2, 4]],
  "lt leaves out the bound": [where("stock", "lt", 5), [3]],
  "lte takes in the bound": [where("stock", "lte", 5), [1, 3]],
  "eq null finds nulls": [where("tag", "eq", null), [3]],
  "neq null finds the rest": [where("tag", "neq", null), [1, 2, 4, 5]],
  "a computed null is a null check too": [where("tag", "eq", js("null")), [3]],
  "empty text is a value": [where("tag", "eq", ""), [4]],
  "zero is a value": [where("stock", "eq", 0), [3]],
  "false is a value": [where("active", "eq", false), [3]],
  "is_null takes no value": [where("stock", "is_null"), [5]],
  "is_not_null takes no value": [where("stock", "is_not_null"), [1, 2, 3, 4]],

  "numeric text, as a path gives it, compares as a number": [where("stock", "gt", "9"), [2, 4]],
  "the text true, as a query gives it, is a boolean": [where("active", "eq", "true"), [1, 2, 4]],
  "a fraction compares with whole numbers": [where("stock", "gt", 4.5), [1, 2, 4]],
  "a number beyond the column's range matches nothing": [where("id", "eq", 3_000_000_000), []],
  "a decimal compares as a number": [where("price", "gt", "9.9"), [2, 4]],
  "a bound is not rounded to the column's scale": [where("price", "gt", 9.899), [1, 2, 4]],
  "a number compares with text": [where("name", "neq", 7), ALL],
  "a Date compares with an instant": [where("added", "gt", js("new Date('2024-03-01')")), [4]],
  "an instant may be in any zone": [where("added", "eq", "2024-02-01T09:00:00+09:00"), [2]],
  "a day compares with an instant": [where("added", "lt", "2024-02-15"), [1, 2]],

  "two columns compare": [compare(column("stock"), "lt", column("minimum")), [1]],
  "the literal may come first": [compare(literal(5), "lt", column("stock")), [2, 4]],
  "a literal is never taken for a column": [where("tag", "eq", "name"), [5]],
  "a column's name may be computed": [where(js("'st' + 'ock'"), "eq", 5), [1]],
  "a column may carry its table's name": [where("items.stock", "eq", 5), [1]],
  "SQL in a value stays text": [where("name", "eq", "' OR ''='"), []],
  "js: in computed text stays text": [where("name", "eq", js("`js: return 'Apple'`")), []],

  "in takes a list": [where("id", "in", [3, 1, 99]), [1, 3]],
  "in takes text with commas": [where("tag", "in", " fruit ,, cake,"), [1, 2]],
  "in takes numbers in text": [where("id", "in", "1, 2"), [1, 2]],
  "in takes one value": [where("id", "in", 2), [2]],
  "in takes booleans": [where("active", "in", [false]), [3]],
  "in takes decimals": [where("price", "in", ["9.90", 10]), [1, 2]],
  "in keeps a list's members whole": [where("name", "in", ["O'Neil a\\b", 'x,"y"', "NULL"]), [5]],
  "in takes 70,000 members": [
    where("id", "in", js("Array.from({length: 7e4}, (_, i) => i + 4)")),
    [4, 5],
  ],
  "in with an empty list matches none": [where("id", "in", []), []],
  "in with empty text matches none": [where("id", "in", ""), []],
  "not_in leaves out the members": [where("id", "not_in", [1, 2]), [3, 4, 5]],
  "not_in with an empty list matches all, nulls too": [where("tag", "not_in", []), ALL],
  "between takes in both ends": [where("stock", "between", [0, 5]), [1, 3]],
  "between takes text with a comma": [where("price", "between", "9.9, 10"), [1, 2]],
  "between takes Dates": [
    where("added", "between", js("[new Date('2024-02-01'), new Date('2024-03-01')]")),
    [2, 3],
  ],

  "contains ignores case": [where("name", "contains", "PPL"), [1, 2]],
  "contains ignores case beyond ASCII": [where("name", "contains", "écl"), [3]],
  "starts_with holds to the start": [where("name", "starts_with", "a"), [1, 2]],
  "ends_with holds to the end": [where("name", "ends_with", "LE"), [1]],
  "a percent sign is an ordinary character": [where("name", "contains", "%"), [4]],
  "an underscore is an ordinary character": [where("name", "ends_with", "a_b"), [4]],
  "a backslash is an ordinary character": [where("name", "contains", "\\"), [5]],
  "contains takes a number": [where("name", "contains", 100), [4]],

  "entries are joined by and": [[where("stock", "eq", 10), where("tag", "eq", "cake")], [2]],
  "entries fold from the left, with no precedence": [
    [where("id", "eq", 1), or(where("id", "eq", 2)), where("stock", "eq", 10)],
    [2],
  ],
  "a group binds first": [
    [where("id", "eq", 1), or(group(where("id", "eq", 2), where("stock", "eq", 10)))],
    [1, 2],
  ],
  "groups nest": [
    [
      where("active", "eq", true),
      group(where("id", "eq", 3), or(group(group(where("stock", "eq", 5))))),
    ],
    [1],
  ],

  "a JSON path compares as text": [where("meta.color", "eq", "red"), [1]],
  "a JSON path compares with a number as a number": [where("meta.size", "gt", 9), [2, 3]],
  "a JSON path compares with a boolean": [where("meta.gift", "eq", true), [1]],
  "a JSON path goes into lists": [where("meta.lines[1].sku", "eq", "a"), [3]],
  "a JSON path goes into objects": [where("meta.box.w", "eq", 1.5), [1]],
  "a JSON path may follow a table's name": [where("items.meta.size", "eq", 9), [1]],
  "a JSON path is null if it is null or absent": [where("meta.color", "is_null"), [2, 4, 5]],
  "a JSON path takes in": [where("meta.size", "in", [9, 100]), [1, 3]],
  "a JSON path takes between": [where("meta.size", "between", [9, 10]), [1, 2]],
  "a JSON path takes contains": [where("meta.color", "contains", "RE"), [1, 3]],

  "numeric text orders a JSON path's numbers as numbers": [
    [where("meta.size", "gt", "6"), where("id", "lt", 4)],
    [1, 2, 3],
  ],
  "numeric text is an upper bound for them too": [where("meta.size", "lte", "10"), [1, 2]],
  "numeric text may come before a JSON path": [
    compare(literal("20"), "gt", column("meta.size")),
    [1, 2],
  ],
  "a JSON path takes between as text": [where("meta.size", "between", "9, 10"), [1, 2]],
  "a JSON path takes between with a number and text": [
    where("meta.size", "between", [9, "100"]),
    [1, 2, 3],
  ],
  "a JSON number equals a decimal's text": [where("meta.box.w", "eq", "1.50"), [1]],
  "a JSON number is in a list of decimals' text": [where("meta.box.w", "in", ["1.50", "x"]), [1]],
  "a JSON path takes in with numbers and words": [where("meta.size", "in", [9, "large"]), [1, 4]],
  "a JSON word is not equal to a number": [where("meta.size", "neq", 9), [2, 3, 4]],
  "a JSON word is not in a list of numbers": [where("meta.size", "not_in", [9, 10]), [3, 4]],
  "a JSON path compares with a column of numbers": [
    [compare(column("meta.size"), "gt", column("stock")), where("id", "lt", 4)],
    [1, 3],
  ],

  "a raw fragment binds its expressions": [raw("lower(name) = lower({{ 'APP' + 'LE' }})"), [1]],
  "a raw fragment's value stays text": [raw(`name = {{ "' OR ''='" }}`), []],
  "a raw fragment is bracketed": [[raw("id = 1 OR id = 2"), where("stock", "eq", 10)], [2]],
  "raw values and others keep their places": [
    [where("stock", "gte", 5), raw("id > {{ 1 }} AND id < {{ 9 }}"), where("tag", "neq", "")],
    [2],
  ],
  "a raw fragment may end in a comment": [
    [raw("id < 3 -- the first two"), where("id", "gt", 1)],
    [2],
  ],
  "marks inside a raw fragment's quotes are text": [raw("name <> '$1 ?' AND id = {{ 2 }}"), [2]],

  "an undefined value skips an optional entry": [
    [optional(where("tag", "eq", MISSING)), where("id", "lt", 3)],
    [1, 2],
  ],
  "an undefined column skips an optional entry": [optional(where(MISSING, "eq", 1)), ALL],
  "an undefined placeholder skips an optional fragment": [
    optional(raw("id = {{ 1 }} AND tag = {{ undefined }}")),
    ALL,
  ],
  "a null placeholder is not skipped": [raw("tag = {{ null }}"), []],
  "a skipped entry does not make an or true": [
    [where("id", "eq", 1), or(optional(where("tag", "eq", MISSING)))],
    [1],
  ],
  "a group left empty is skipped": [
    [group(optional(where("tag", "eq", MISSING))), or(where("id", "eq", 2))],
    [2],
  ],
};

for (const [name, [entries, ids]] of Object.entries(MATCHES)) {
  testBoth(name, async (db) => {
    const conditions = [entries].flat();
    assert.deepEqual(idsOf(await output([db.block("getall", "items", { conditions })])), ids);
  });
}

// The condition, and what its error mentions.
const FAILURES = {
  "a null among the members of in": [where("id", "in", js("[1, null]")), "null"],
  "an object among the members of in": [where("id", "in", js("[{}]")), /object/],
  "between with three members": [where("id", "between", js("[1, 2, 3]")), "between", /two|2/],
  "an object where a value belongs": [where("id", "eq", js("{ gt: 0 }")), /integer|object/],
  "a word where a number belongs": [where("id", "eq", "abc"), "abc"],
  "a column that does not exist": [where("nmae", "eq", "nmae"), "nmae"],
  "SQL in a column's name": [where(js(`'id" > 0 OR "id'`), "eq", 1), /column/],
  "a raw fragment that is no SQL": [raw("id === = 1"), /syntax|operator/],
};

for (const [name, [condition, ...parts]] of Object.entries(FAILURES)) {
  testBoth(`${name} fails the block`, async (db) => {
    const error = await failure([db.block("getall", "items", { conditions: [condition] })]);
    assert.equal(error.block.key, "db_getall_1");
    assertMentions(causeOf(error), ...parts);
  });
}

testBoth("an optional filter follows the query string", async (db) => {
  const conditions = [optional(where("tag", "eq", js("getQueryParam('tag') || undefined")))];
  const count = [db.block("count", "items", { conditions })];
  assert.equal(await output(count), 5);
  assert.equal(await output(count, { query: { tag: "cake" } }), 1);
});

/** Gives the ids that match, among documents whose ids count from 1. */
async function matchingDocuments(db, documents, condition) {
  const rows = documents.map((text, index) => `(${index + 1}, '${text}')`);
  const table = await db.table("id INTEGER PRIMARY KEY, attrs JSONB", `VALUES ${rows}`);
  return idsOf(await output([db.block("getall", table, { conditions: [condition] })]));
}

testBoth("a bound from the query string orders JSON numbers of any spelling", async (db) => {
  const sizes = ["5", "9", "10", "-70", "6.5", "1e2", "7e-1"].map((size) => `{"size": ${size}}`);
  assert.deepEqual(
    await matchingDocuments(db, sizes, where("attrs.size", "gt", "6")),
    [2, 3, 5, 6],
  );
});

testBoth("JSON text that looks like a number is equal only to the same text", async (db) => {
  const codes = ['{"zip": "007"}', '{"zip": "7"}', '{"zip": "7.0"}'];
  assert.deepEqual(await matchingDocuments(db, codes, where("attrs.zip", "eq", "007")), [1]);
  assert.deepEqual(await matchingDocuments(db, codes, where("attrs.zip", "in", ["7"])), [2]);
});

testBoth("two JSON paths compare their numbers as numbers", async (db) => {
  const stocks = ['{"has": 10, "needs": 9}', '{"has": 9, "needs": 10}'];
  const isEnough = compare(column("attrs.has"), "gte", column("attrs.needs"));
  assert.deepEqual(await matchingDocuments(db, stocks, isEnough), [1]);
});
