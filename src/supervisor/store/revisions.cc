#include "supervisor/store/revisions.h"

namespace easel {
namespace {

Revision read(const Row& row) {
  return {row.integer("number"), row.time("created_at"), row.text("author"),
          row.json("changes").get<std::vector<std::string>>(),
          row.json("blocks").get<std::set<std::string>>()};
}

}  // namespace

Result<> Revisions::add(const std::string& item_id, const Revision& revision,
                        const Canvas& canvas) {
  const std::string text = to_text(canvas.json());
  if (text.size() > limits::canvas_bytes_max) {
    return fail(ErrorCode::too_large, "The canvas would pass {} MB (canvas_bytes_max).",
                limits::canvas_bytes_max / limits::mib);
  }
  database_.insert("revisions", {{"item_id", item_id},
                                 {"number", revision.number},
                                 {"created_at", revision.created_at},
                                 {"author", revision.author},
                                 {"changes", to_text(revision.changes)},
                                 {"blocks", to_text(revision.blocks)},
                                 {"canvas", text}});
  return {};
}

Canvas Revisions::canvas(const std::string& item_id, std::int64_t number) {
  return Canvas::from_json(
      database_
          .query("SELECT canvas FROM revisions WHERE item_id = ? AND number = ?", {item_id, number})
          .at(0)
          .json("canvas"));
}

std::vector<Revision> Revisions::page(const std::string& item_id, PageRequest page) {
  return database_.all(
      read,
      "SELECT number, created_at, author, changes, blocks FROM revisions WHERE item_id = "
      "? ORDER BY number DESC LIMIT ? OFFSET ?",
      {item_id, page.limit(), page.offset()});
}

std::optional<std::int64_t> Revisions::newest_at(const std::string& item_id, Timestamp time) {
  return database_.first([](const Row& row) { return row.integer("number"); },
                         "SELECT number FROM revisions WHERE item_id = ? AND created_at <= ? ORDER "
                         "BY number DESC LIMIT 1",
                         {item_id, time});
}

std::optional<Block> Revisions::find_block(const std::string& item_id, const std::string& key) {
  // LIKE only spares parsing the revisions that cannot have it.
  const std::string sql =
      "SELECT number, canvas FROM revisions WHERE item_id = ? AND number < ? AND canvas LIKE ? "
      "ORDER BY number DESC LIMIT 1";
  for (std::int64_t before = std::numeric_limits<std::int64_t>::max();;) {
    const std::vector<Row> rows =
        database_.query(sql, {item_id, before, fmt::format("%\"key\":\"{}\"%", key)});
    if (rows.empty()) return std::nullopt;
    const Canvas old = Canvas::from_json(rows.front().json("canvas"));
    if (const Block* block = old.find(key)) return *block;
    before = rows.front().integer("number");
  }
}

}  // namespace easel
