// A workflow that syncs contacts with one upsert each, against the same loop written by hand.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";

import { block, returns } from "../../tests/support/chains.js";
import { cleanEnvironment, temporaryFolder } from "../../tests/support/index.js";
import { startPostgres } from "../../tests/support/services.js";
import { forEachPage, NOTES_CHARS, PAGE_CONTACTS, startContacts } from "../contacts.js";
import { onRealDisk, POSTGRES_FOLDER, syncMilliseconds } from "../disk.js";
import { promoteWorkflow, runToEnd } from "../long-runs.js";
import { measureSubjects } from "../repeat.js";
import { pairedFigures, pairOf, resultTable } from "../report.js";
import { bunCommand } from "../servers.js";
import { usageOnNewServer } from "../usage.js";

const CONTACTS = 50_000;

// Every second contact is there already, with no notes.
const SET_UP_SQL = `
  CREATE TABLE contacts (id integer PRIMARY KEY, name text NOT NULL, email text, notes text);
  WITH RECURSIVE ids (id) AS (SELECT 0 UNION ALL SELECT id + 2 FROM ids WHERE id + 2 < ${CONTACTS})
  INSERT INTO contacts (id, name) SELECT id, 'Old name' FROM ids`;
const TOTALS_SQL = `
  SELECT CAST(count(*) AS integer) AS contacts, CAST(sum(length(notes)) AS integer) AS chars
  FROM contacts WHERE name = 'Contact number ' || id`;
const TOTALS = { contacts: CONTACTS, chars: CONTACTS * NOTES_CHARS };

const MEASURES = [{ key: "elapsedMs", label: "By hand, ms", decimals: 0 }];
const FIGURES = [
  ...pairedFigures(MEASURES, "as a workflow"),
  { key: "cpuMs", label: "Easel's CPU, ms", decimals: 0 },
  { key: "syncMs", label: "One sync of the disk, ms", decimals: 2 },
];

const SUBJECTS = {
  "SQLite, in sequence": { concurrency: 1 },
  "SQLite, 16 at once": { concurrency: 16 },
  "PostgreSQL, in sequence": { concurrency: 1, isPostgres: true },
  "PostgreSQL, 16 at once": { concurrency: 16, isPostgres: true },
};

async function measureByHand({ contacts, postgres, concurrency }, { serverCore }) {
  const folder = await onRealDisk(temporaryFolder);
  const job = JSON.stringify({
    database: postgres ? (await postgres.createDatabase()).url : join(folder, "contacts.db"),
    contactsUrl: contacts.url,
    pages: CONTACTS / PAGE_CONTACTS,
    concurrency,
    setUpSql: SET_UP_SQL,
    totalsSql: TOTALS_SQL,
  });
  const args = ["--cpu-list", `${serverCore}`, ...bunCommand("upserts.js"), job];
  const { stdout } = await promisify(execFile)("taskset", args, { env: cleanEnvironment() });
  const { elapsedMs, totals } = JSON.parse(stdout);
  assert.deepEqual(totals, TOTALS);
  return { elapsedMs, syncMs: syncMilliseconds(folder) };
}

async function connectTo(easel, postgres) {
  const [development, production] = [
    await postgres.createDatabase(),
    await postgres.createDatabase(),
  ];
  const integration = { name: "crm", group: "database", variant: "PostgreSQL" };
  const configs = { devConfig: development.config, config: production.config };
  return (await easel.call("save_integration", { ...integration, ...configs })).id;
}

async function prepareWorkflow(easel, { contacts, postgres, concurrency }) {
  const connection = postgres ? await connectTo(easel, postgres) : "main";
  const migration = { integrationId: connection, name: "Contacts", sql: SET_UP_SQL };
  await easel.call("save_migration", migration);
  const onConflict = { target: ["id"], action: "update" };
  const upsert = block("db_insert", {
    connection,
    tableName: "contacts",
    useParam: true,
    onConflict,
  });
  const upsertEach = block("foreachloop", { useParam: true, concurrency }, { executor: [upsert] });
  const workflow = await promoteWorkflow(easel, [
    forEachPage(contacts, CONTACTS, [returns("input.data"), upsertEach]),
    block("db_native", { connection, js: `return await dbQuery(\`${TOTALS_SQL}\`);` }),
  ]);
  return async () => assert.deepEqual(await runToEnd(easel, workflow), [TOTALS]);
}

async function measureRound({ concurrency, isPostgres }, settings) {
  const startDurable = () => startPostgres({ fsync: "on" });
  const postgres = isPostgres ? await onRealDisk(startDurable, POSTGRES_FOLDER) : undefined;
  const job = { contacts: await startContacts(), postgres, concurrency };
  const byHand = await measureByHand(job, settings);
  const workflow = await usageOnNewServer((easel) => prepareWorkflow(easel, job), settings);
  await postgres?.stop();
  job.contacts.close();
  return { ...pairOf(MEASURES, byHand, workflow), cpuMs: workflow.cpuMs, syncMs: byHand.syncMs };
}

async function report(settings) {
  const measure = (subject) => measureRound(subject, settings);
  return resultTable(await measureSubjects("upserts", SUBJECTS, settings, measure), FIGURES);
}

export default {
  description: "50,000 contacts with one upsert each, against a plain loop",
  report,
};
