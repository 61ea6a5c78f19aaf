// Two small tables for the tests that only read.

export function createCatalogue(db) {
  return db.sql(
    "CREATE TABLE shelves (id INTEGER PRIMARY KEY, name TEXT NOT NULL, parent_id INTEGER)",
    "INSERT INTO shelves VALUES (10, 'Front', NULL), (20, 'Back', 10), (30, 'Empty', 10)",
    `CREATE TABLE items (
       id INTEGER PRIMARY KEY, name TEXT NOT NULL, price NUMERIC(10,2), stock INTEGER,
       minimum INTEGER, tag TEXT, active BOOLEAN, added TIMESTAMPTZ, shelf_id INTEGER, meta JSONB
     )`,
    // Out of order, so that PostgreSQL gives them by id only when it is asked to.
    `INSERT INTO items VALUES
       (3, 'Éclair', 2.50, 0, 0, NULL, FALSE, '2024-03-01T00:00:00.000Z', 20,
        '{"size": 100, "color": "Red", "gift": false, "lines": [{"sku": "b"}, {"sku": "a"}]}'),
       (1, 'Apple', 9.90, 5, 10, 'fruit', TRUE, '2024-01-01T00:00:00.000Z', 10,
        '{"size": 9, "color": "red", "gift": true, "lines": [{"sku": "a"}], "box": {"w": 1.5}}'),
       (5, 'O''Neil a\\b', NULL, NULL, 1, 'name', NULL, NULL, NULL, NULL),
       (2, 'apple pie', 10.00, 10, 10, 'cake', TRUE, '2024-02-01T00:00:00.000Z', 10,
        '{"size": 10, "color": null, "lines": []}'),
       (4, '100% a_b', 100.00, 10, 2, '', TRUE, '2024-04-01T00:00:00.000Z', NULL,
        '{"size": "large"}')`,
  );
}
