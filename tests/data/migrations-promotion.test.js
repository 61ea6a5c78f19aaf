import assert from "node:assert/strict";
import { test } from "node:test";

import { assertMentions } from "../support/canvas-ops.js";
import { block, customBlockOf, respond, returns, routeOf } from "../support/chains.js";
import { js, startDatabases } from "../support/databases.js";
import { createScriptRoute, publish } from "../support/index.js";
import { addSecret } from "../support/project-values.js";
import { assertRefusal } from "../support/refusals.js";
import { commit, promote, rewrite, served } from "../support/releases.js";

const { easel, postgres, pooler, main, pg, testBoth } = await startDatabases();

const CREATE = "CREATE TABLE notes (id INTEGER); INSERT INTO notes VALUES (1)";
const gateOf = ({ gates }) => gates.find(({ gate }) => gate === "migrations");
const shownIn = (deployment) => JSON.stringify(gateOf(deployment)?.items ?? []);

/** A route that gives all notes. `release` promotes a new version of it, which may be an agent's. */
async function notesRoute(db, read = db.block("getall", "notes")) {
  const route = await routeOf(easel, [returns("0"), read, respond()], { active: true });
  let versions = 0;
  async function release(token) {
    versions += 1;
    await rewrite(easel, route, `return ${versions};`);
    const version = await commit(easel, route);
    return { ...(await promote(easel, route, version, token)), ...version };
  }
  return { route, release, notes: () => served(easel, route) };
}

/** A new database with one note, and a route on it that is live. */
async function liveNotes(first) {
  const db = await first.another();
  const migration = await db.migrate(CREATE, "create notes");
  const made = await notesRoute(db);
  return { db, migration, ...made, firstRelease: await made.release() };
}

/** Adds a migration that passes in development and fails in production, which lacks the table. */
async function addDoomed(db) {
  await db.sql("CREATE TABLE by_hand (id INTEGER)");
  return db.migrate("INSERT INTO notes VALUES (99); INSERT INTO by_hand VALUES (1)", "doomed");
}

testBoth(
  "a promotion shows the pending migrations and applies each once, in order",
  async (first) => {
    const { db, firstRelease, release, notes } = await liveNotes(first);
    assert.equal(gateOf(firstRelease).status, "passed");
    assertMentions(shownIn(firstRelease), "create notes");

    await db.migrate("ALTER TABLE notes ADD n INTEGER DEFAULT 2", "z widen");
    await db.migrate("UPDATE notes SET n = n * 10", "a scale");
    await db.sql("INSERT INTO notes VALUES (7, 7)");
    assert.deepEqual(await notes(), [{ id: 1 }]);

    const second = await release();
    assert.equal(gateOf(second).items.length, 2);
    assertMentions(shownIn(second), /z widen.*a scale/);
    assert.deepEqual(await notes(), [{ id: 1, n: 20 }]);
    assert.equal(shownIn(await release()), "[]");
    assert.deepEqual(await notes(), [{ id: 1, n: 20 }]);
  },
);

testBoth("a failed migration leaves production as it was, until it is deleted", async (first) => {
  const { db, route, firstRelease, release, notes } = await liveNotes(first);
  await db.migrate("INSERT INTO notes VALUES (2)", "sound");
  const doomed = await addDoomed(db);

  const deployment = await release();
  assert.equal(deployment.status, "failed");
  assert.deepEqual(deployment.failed, [gateOf(deployment)]);
  assertMentions(gateOf(deployment).message, "doomed", "by_hand");
  assert.deepEqual(await notes(), [{ id: 1 }]);
  const { versions } = await easel.call("list_versions", route.target);
  assert.equal(versions.find(({ isProd }) => isProd).versionId, firstRelease.versionId);

  await easel.call("delete_migration", { migrationId: doomed.id });
  assert.equal((await release()).status, "live");
  assert.deepEqual(await notes(), [{ id: 1 }, { id: 2 }]);
});

test("a failure in one database leaves the other as it was too", async () => {
  for (const [sound, broken] of [
    [main, pg],
    [pg, main],
  ]) {
    const [one, other] = [await liveNotes(sound), await liveNotes(broken)];
    await one.db.migrate("INSERT INTO notes VALUES (2)");
    const doomed = await addDoomed(other.db);
    const both = await routeOf(easel, [
      one.db.block("count", "notes"),
      other.db.block("count", "notes"),
    ]);
    assert.equal((await promote(easel, both, await commit(easel, both))).status, "failed");
    assert.deepEqual(await one.notes(), [{ id: 1 }]);
    // It would fail each later promotion whose database is computed.
    await easel.call("delete_migration", { migrationId: doomed.id });
  }
});

testBoth("a migration that production has had cannot be deleted", async (first) => {
  const { db, migration } = await liveNotes(first);
  assertRefusal(
    await easel.refused("delete_migration", { migrationId: migration.id }),
    "conflict",
    /production/i,
  );
  assert.equal((await easel.call("list_migrations", { integrationId: db.id })).length, 1);
});

testBoth("a rollback, an unrelated promotion and a failed gate apply nothing", async (first) => {
  const { db, route, firstRelease, release, notes } = await liveNotes(first);
  await release();
  await db.migrate("INSERT INTO notes VALUES (2)");

  const back = await easel.call("rollback_version", {
    ...route.target,
    versionId: firstRelease.versionId,
  });
  assert.equal(back.status, "live");
  await publish(easel, await createScriptRoute(easel, "return 1;"));
  await rewrite(easel, route, "return (", { validate: false });
  assert.equal((await promote(easel, route, await commit(easel, route))).status, "failed");
  assert.deepEqual(await notes(), [{ id: 1 }]);
});

testBoth("an agent's promotion shows the approver its SQL, and waits", async (first) => {
  const { db, release, notes } = await liveNotes(first);
  await db.migrate("DELETE FROM notes", "tidy up");
  const { status, approvalId } = await release(easel.agentToken);
  assert.equal(status, "awaiting_approval");
  const { items } = await easel.call("list_approvals");
  assertMentions(items.find(({ id }) => id === approvalId).message, "tidy up", "DELETE FROM notes");
  assert.deepEqual(await notes(), [{ id: 1 }]);

  await easel.call("decide_approval", { approvalId, decision: "approve" });
  assert.deepEqual(await notes(), []);
});

test("an approval does not cover a migration that was added after it was asked for", async () => {
  const { db, release, notes } = await liveNotes(main);
  const { approvalId } = await release(easel.agentToken);
  await db.migrate("DELETE FROM notes");
  await easel.fetchAdmin("/api/tools/decide_approval", {
    json: { approvalId, decision: "approve" },
    token: easel.adminToken,
  });
  assert.deepEqual(await notes(), [{ id: 1 }]);
  assert.ok((await easel.call("list_approvals")).items.every(({ id }) => id !== approvalId));
});

testBoth("two promotions at once apply a migration once", async (first) => {
  const { db, release, notes } = await liveNotes(first);
  const other = await notesRoute(db);
  await db.migrate("INSERT INTO notes VALUES (2)");
  const outcomes = await Promise.allSettled([release(), other.release()]);
  assert.ok(outcomes.some(({ value }) => value?.status === "live"));
  assert.deepEqual(await notes(), [{ id: 1 }, { id: 2 }]);
});

test("a database that is used through a custom block is migrated too", async () => {
  const db = await main.another();
  const custom = await customBlockOf(easel, [db.block("getall", "notes")]);
  await publish(easel, custom);
  await db.migrate(CREATE);
  const { release, notes } = await notesRoute(db, block(custom.type));
  await release();
  assert.deepEqual(await notes(), [{ id: 1 }]);
});

test("a database that is passed to a custom block is migrated too", async () => {
  const db = await main.another();
  const inputParams = [
    { type: "integration_selector", name: "store", label: "Store", group: "database" },
  ];
  const custom = await customBlockOf(
    easel,
    [db.block("getall", "notes", { connection: "param:store" })],
    { inputParams },
  );
  await publish(easel, custom);
  await db.migrate(CREATE);
  const { release, notes } = await notesRoute(db, block(custom.type, { store: db.id }));
  await release();
  assert.deepEqual(await notes(), [{ id: 1 }]);
});

test("a computed connection does not go live unmigrated without a word", async () => {
  const db = await main.another();
  await db.migrate(CREATE);
  const { release, notes } = await notesRoute(
    db,
    db.block("getall", "notes", { connection: js(`"${db.id}"`) }),
  );
  const { status, gates } = await release();
  assert.equal(status, "live");
  const isMentioned = gates.some(
    (each) => ["values", "migrations"].includes(each.gate) && each.status === "warning",
  );
  assert.ok(isMentioned || (await notes()) !== 500, JSON.stringify(gates));
});

test("a production database that cannot be reached fails the promotion", async () => {
  const { db, release } = await liveNotes(pg);
  await db.migrate("INSERT INTO notes VALUES (2)");
  const config = { ...db.production.config, database: "gone" };
  await easel.call("save_integration", { integrationId: db.id, config });
  const deployment = await release();
  assert.equal(deployment.status, "failed");
  assertMentions(gateOf(deployment).message, "gone");
});

test("a new production database gets every migration", async () => {
  const { db, release, notes } = await liveNotes(pg);
  const { config } = (await pg.another()).production;
  await easel.call("save_integration", { integrationId: db.id, config });
  assertMentions(shownIn(await release()), "create notes");
  assert.deepEqual(await notes(), [{ id: 1 }]);
});

async function inProduction({ id }) {
  const migrations = await easel.call("list_migrations", { integrationId: id });
  return migrations.map((migration) => migration.inProduction);
}

/** Live notes on a database whose production URL is a secret, which `pointAt` changes. */
async function notesBehindSecret() {
  const db = await pg.another();
  const secret = await addSecret(easel, db.production.url);
  const config = { url: `cfg:${secret.keyName}` };
  await easel.call("save_integration", { integrationId: db.id, config });
  const migration = await db.migrate(CREATE, "create notes");
  const made = await notesRoute(db);
  await made.release();
  const pointAt = ({ url }) =>
    easel.call("save_app_config", { appConfigId: secret.id, value: url });
  return { db, migration, pointAt, ...made };
}

test("when a secret points production at an empty database, its migrations are pending", async () => {
  const { db, pointAt, release, notes } = await notesBehindSecret();
  await pointAt(await postgres.createDatabase());
  assert.deepEqual(await inProduction(db), [false]);
  assertMentions(shownIn(await release()), "create notes");
  assert.deepEqual(await notes(), [{ id: 1 }]);
  assert.deepEqual(await inProduction(db), [true]);
});

test("a promotion migrates a new database without a listing first", async () => {
  const { pointAt, release, notes } = await notesBehindSecret();
  await pointAt(await postgres.createDatabase());
  assert.equal((await release()).status, "live");
  assert.deepEqual(await notes(), [{ id: 1 }]);
});

test("an agent's promotion shows the approver what a new database will get", async () => {
  const { pointAt, release } = await notesBehindSecret();
  await pointAt(await postgres.createDatabase());
  const { approvalId } = await release(easel.agentToken);
  const { items } = await easel.call("list_approvals");
  assertMentions(items.find(({ id }) => id === approvalId).message, "CREATE TABLE notes");
});

test("production that is restored from an older backup gets what that lacks", async () => {
  const { db, release, notes } = await liveNotes(pg);
  const backup = db.production.dump().toString();
  await db.migrate("INSERT INTO notes VALUES (2)", "second note");
  await release();
  await db.production.sql(`DROP TABLE notes, easel_migrations; ${backup}`);

  assert.deepEqual(await inProduction(db), [true, false]);
  assert.equal(gateOf(await release()).items.length, 1);
  assert.deepEqual(await notes(), [{ id: 1 }, { id: 2 }]);
});

testBoth("a new timeout leaves applied migrations applied", async (first) => {
  const { db, migration, release, notes } = await liveNotes(first);
  const reached = db.isPooled ? pooler.through(db.production) : db.production;
  const config = { ...reached?.config, queryTimeoutMs: 20_000 };
  await easel.call("save_integration", { integrationId: db.id, config });

  const refusal = await easel.refused("delete_migration", { migrationId: migration.id });
  assertRefusal(refusal, "conflict", /production/i);
  assert.deepEqual(await inProduction(db), [true]);
  assert.equal(shownIn(await release()), "[]");
  assert.deepEqual(await notes(), [{ id: 1 }]);
});

test("a migration cannot be deleted while production cannot say whether it had it", async () => {
  const { db, migration } = await liveNotes(pg);
  const config = { ...db.production.config, password: "not-the-password" };
  await easel.call("save_integration", { integrationId: db.id, config });
  await assert.rejects(easel.call("delete_migration", { migrationId: migration.id }));

  await easel.call("save_integration", { integrationId: db.id, config: db.production.config });
  assert.deepEqual(await inProduction(db), [true]);
});

test("a migration that only the former production database had can be deleted", async () => {
  const { db, migration, pointAt } = await notesBehindSecret();
  await pointAt(await postgres.createDatabase());
  await easel.call("delete_migration", { migrationId: migration.id });
  assert.deepEqual(await inProduction(db), []);
});

test("listing migrations writes nothing to production", async () => {
  const db = await pg.another();
  await db.migrate(CREATE);
  assert.deepEqual(await inProduction(db), [false]);
  assert.equal(await db.production.sql("SELECT to_regclass('easel_migrations')"), "");
});

test("what was applied is remembered across a restart", async () => {
  const { db, release, notes } = await liveNotes(main);
  await db.migrate("INSERT INTO notes VALUES (2)", "second note");
  await easel.restart();
  assert.equal(gateOf(await release()).items.length, 1);
  assert.deepEqual(await notes(), [{ id: 1 }, { id: 2 }]);
});
