-- The tables of the example shop. Money is in whole cents, so that sums are exact.

CREATE TABLE shop_users (
  id INTEGER PRIMARY KEY,
  email TEXT NOT NULL UNIQUE,
  password_salt TEXT NOT NULL,
  password_hash TEXT NOT NULL
);

CREATE TABLE shop_products (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL,
  price_cents INTEGER NOT NULL CHECK (price_cents >= 0),
  stock INTEGER NOT NULL CHECK (stock >= 0)
);

CREATE TABLE shop_orders (
  id INTEGER PRIMARY KEY,
  user_id INTEGER NOT NULL REFERENCES shop_users (id),
  placed_at TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ', 'now'))
);

CREATE TABLE shop_order_items (
  id INTEGER PRIMARY KEY,
  order_id INTEGER NOT NULL REFERENCES shop_orders (id),
  product_id INTEGER NOT NULL REFERENCES shop_products (id),
  quantity INTEGER NOT NULL CHECK (quantity > 0),
  price_cents INTEGER NOT NULL
);

CREATE INDEX shop_order_items_by_order ON shop_order_items (order_id);

INSERT INTO shop_products (id, name, price_cents, stock) VALUES
  (1, 'Sketchbook', 1250, 100),
  (2, 'Charcoal pencils', 690, 40),
  (3, 'Watercolour set', 2400, 25),
  (4, 'Linen canvas', 1800, 10),
  (5, 'Studio easel', 14900, 1);
