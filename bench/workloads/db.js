import { createRoute, publish } from "../../tests/support/index.js";
import { startPostgres } from "../../tests/support/services.js";

const ROWS = 10_000;

const PRODUCTS = `
  CREATE TABLE products (
    id integer PRIMARY KEY,
    name text NOT NULL,
    price numeric(10, 2) NOT NULL,
    stock integer NOT NULL,
    active boolean NOT NULL
  );
  INSERT INTO products
    SELECT id, 'Café "' || id || '"', id / 10.0, id % 100, id % 7 > 0
    FROM generate_series(1, ${ROWS}) AS id;
  VACUUM ANALYZE products;
`;

const BY_ID = {
  attribute: { kind: "column", value: "id" },
  operator: "eq",
  value: { kind: "literal", value: 'js: return getRouteParam("id")' },
};

export default {
  description: "GET /products/:id, a PostgreSQL row by primary key from 10,000",
  path: "/products/1",
  lastId: ROWS,
  alsoCompared: [
    { path: "/products/7" },
    { path: "/products/4321" },
    { path: `/products/${ROWS}` },
  ],

  async setUp() {
    const postgres = await startPostgres();
    await postgres.sql(PRODUCTS);
    return {
      config: postgres.config,
      peerEnv: { DATABASE_URL: postgres.url },
      stop: () => postgres.stop(),
    };
  },

  async build(easel, { config }) {
    const integration = { name: "shop", group: "database", variant: "PostgreSQL", config };
    const { id } = await easel.call("save_integration", integration);
    const data = { connection: id, tableName: "products", conditions: [BY_ID] };
    const blocks = [{ type: "db_getsingle", data }];
    await publish(easel, await createRoute(easel, { path: "/products/:id", blocks }));
  },
};
