const { env } = require("node:process");

function connect() {
  const { Pool } = require("pg");
  return new Pool({ connectionString: env.DATABASE_URL, max: 10 });
}

module.exports = {
  uiHost: "127.0.0.1",
  flowFile: "flows.json",
  credentialSecret: false,
  // No editor, as in production, and nothing that calls out.
  httpAdminRoot: false,
  telemetry: { enabled: false, updateNotification: false },
  externalModules: { autoInstall: false },
  // Express would hash each reply, which no other server here does.
  httpServerOptions: { etag: false, "x-powered-by": false },
  logging: { console: { level: "warn" } },
  functionGlobalContext: env.DATABASE_URL ? { pool: connect() } : {},
};
