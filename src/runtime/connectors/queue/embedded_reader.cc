#include "runtime/connectors/queue/embedded_reader.h"

#include "base/crypto.h"
#include "base/limits.h"

namespace easel::embedded_reader {
namespace {

using Access = SqliteThread::Access;

// $1 is the stream, and $2 the group.
Json run(const Access& sql, const QueueSource& source, std::string statement,
         std::initializer_list<std::int64_t> numbers = {}) {
  std::vector<Datum> values = {Datum::of_text(source.stream), Datum::of_text(source.group)};
  for (const std::int64_t number : numbers) values.push_back(Datum::of_integer(number));
  return sql(std::move(statement), std::move(values));
}

// The oldest that the group may take: those that it has left unacknowledged, and then new ones.
Json available(const Access& sql, const QueueSource& source, const FetchRequest& request) {
  const Timestamp idle_since =
      request.is_first ? Timestamp::max() : wall_time() - source.claim_idle;
  const auto count = static_cast<std::int64_t>(request.count);
  Json rows =
      run(sql, source,
          "SELECT pending.id, LENGTH(payload) AS bytes FROM pending JOIN messages USING (id) WHERE "
          "pending.stream = $1 AND name = $2 AND delivered_at <= $3 ORDER BY pending.id LIMIT $4",
          {to_number(idle_since), request.is_first ? std::int64_t{limits::queue_bulk_max} : count});
  if (!rows.empty()) return rows;
  return run(sql, source,
             "SELECT id, LENGTH(payload) AS bytes FROM messages WHERE stream = $1 AND id > (SELECT "
             "position FROM consumers WHERE stream = $1 AND name = $2) ORDER BY id LIMIT $3",
             {count});
}

// Only what every group has acknowledged, and no more at once than a delivery can bring.
void drop_old_messages(const Access& sql, const QueueSource& source) {
  const auto oldest = [&](std::int64_t count) {
    return sql(
        "SELECT id FROM (SELECT id, created_at FROM messages WHERE stream = $1 ORDER BY id LIMIT "
        "$2) AS old WHERE created_at < $3 AND id <= (SELECT MIN(position) FROM consumers WHERE "
        "stream = $1) AND id NOT IN (SELECT id FROM pending WHERE stream = $1)",
        {Datum::of_text(source.stream), Datum::of_integer(count),
         Datum::of_integer(to_number(wall_time() - limits::read_message_age_max))});
  };
  if (oldest(1).empty()) return;
  for (const Json& row : oldest(limits::queue_bulk_max))
    sql("DELETE FROM messages WHERE id = $1", {Datum::of_integer(integer_member(row, "id"))});
}

}  // namespace

const char* const tables =
    "CREATE TABLE IF NOT EXISTS consumers (stream TEXT NOT NULL, name TEXT NOT NULL, position "
    "INTEGER NOT NULL, PRIMARY KEY (stream, name));"
    "CREATE TABLE IF NOT EXISTS pending (stream TEXT NOT NULL, name TEXT NOT NULL, id INTEGER NOT "
    "NULL, delivered_at INTEGER NOT NULL, deliveries INTEGER NOT NULL, PRIMARY KEY (stream, name, "
    "id));";

Result<Json> prepare(const Access& sql, const QueueSource& source) {
  return run(sql, source,
             "INSERT OR IGNORE INTO consumers VALUES ($1, $2, $3 * (SELECT COALESCE(MAX(id), 0) "
             "FROM messages))",
             {source.starts_at_beginning ? 0 : 1});
}

Availability availability(const Access& sql, const QueueSource& source,
                          const FetchRequest& request) {
  if (!available(sql, source, request).empty()) return Availability::has_messages;
  const Json pending = run(sql, source,
                           "SELECT 1 FROM pending JOIN messages USING (id) WHERE pending.stream = "
                           "$1 AND name = $2 LIMIT 1");
  return pending.empty() ? Availability::idle : Availability::has_pending;
}

Result<Json> take(const Access& sql, const QueueSource& source, const FetchRequest& request) {
  Json rows = Json::array();
  std::size_t bytes = 0;
  for (const Json& found : available(sql, source, request)) {
    bytes += integer_member(found, "bytes");
    if (bytes > limits::run_input_bytes_max) break;
    const std::int64_t id = integer_member(found, "id");
    run(sql, source,
        "UPDATE consumers SET position = MAX(position, $3) WHERE stream = $1 AND name = $2", {id});
    run(sql, source,
        "INSERT INTO pending VALUES ($1, $2, $3, $4, 1) ON CONFLICT DO UPDATE SET delivered_at = "
        "$4, deliveries = deliveries + 1",
        {id, to_number(wall_time())});
    rows.push_back(
        run(sql, source,
            "SELECT id, CAST(payload AS TEXT) AS text, headers, created_at, deliveries FROM "
            "pending JOIN messages USING (id) WHERE pending.stream = $1 AND name = $2 AND id = $3",
            {id})
            .at(0));
    if (may_have_lost_bytes(text_member(rows.back(), "text"))) {
      const Json exact =
          sql("SELECT hex(payload) AS hex FROM messages WHERE id = $1", {Datum::of_integer(id)});
      rows.back()["text"] = from_hex(text_member(exact.at(0), "hex")).value();
    }
  }
  return rows;
}

Delivery to_delivery(const QueueSource& source, const Json& row) {
  const std::string id = to_text(row.at("id"));
  const Json headers = parse_json(plain_text(row.at("headers"))).value_or(Json::object());
  return {id,
          id,
          text_member(row, "text"),
          {},
          {{"topic", source.stream},
           {"offset", id},
           {"headers", headers},
           {"timestamp", to_iso(to_timestamp(integer_member(row, "created_at")))},
           {"deliveryCount", row.at("deliveries")}}};
}

Result<Json> acknowledge(const Access& sql, const QueueSource& source,
                         const std::vector<std::string>& receipts) {
  for (const std::string& id : receipts)
    run(sql, source, "DELETE FROM pending WHERE stream = $1 AND name = $2 AND id = $3",
        {std::stoll(id)});
  drop_old_messages(sql, source);
  return Json();
}

std::int64_t lag(const Access& sql, const QueueSource& source) {
  return integer_member(run(sql, source,
                            "SELECT COUNT(*) AS lag FROM messages WHERE stream = $1 AND id > "
                            "(SELECT position FROM consumers WHERE stream = $1 AND name = $2)")
                            .at(0),
                        "lag");
}

}  // namespace easel::embedded_reader
