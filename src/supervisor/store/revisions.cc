#include "supervisor/store/revisions.h"

#include "base/zstd.h"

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
  // Most edits change little, so a canvas is stored as its difference from a whole one.
  const std::int64_t last_whole = database_.number(
      "SELECT COALESCE(MAX(CASE WHEN base = 0 THEN number ELSE base END), 0) FROM revisions WHERE "
      "item_id = ? AND number = ?",
      {item_id, revision.number - 1});
  const std::string difference =
      last_whole == 0 ? text : to_base64(compress_zstd(text, text_of(item_id, last_whole)));
  const bool is_whole = difference.size() > text.size() / 4;
  database_.insert("revisions", {{"item_id", item_id},
                                 {"number", revision.number},
                                 {"created_at", revision.created_at},
                                 {"author", revision.author},
                                 {"changes", to_text(revision.changes)},
                                 {"blocks", to_text(revision.blocks)},
                                 {"canvas", is_whole ? text : difference},
                                 {"base", is_whole ? 0 : last_whole}});
  return {};
}

std::string Revisions::text_of(const std::string& item_id, std::int64_t number) {
  const Row row = database_
                      .query("SELECT canvas, base FROM revisions WHERE item_id = ? AND number = ?",
                             {item_id, number})
                      .at(0);
  if (row.integer("base") == 0) return row.text("canvas");
  return decompress_zstd(from_base64(row.text("canvas")).value(),
                         text_of(item_id, row.integer("base")));
}

Canvas Revisions::canvas(const std::string& item_id, std::int64_t number) {
  return Canvas::from_json(parse_own_json(text_of(item_id, number)).value());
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
  const std::string mention = fmt::format("\"key\":\"{}\"", key);
  const std::string sql =
      "SELECT number FROM revisions WHERE item_id = ? AND number < ? AND (base > 0 OR canvas LIKE "
      "?) ORDER BY number DESC LIMIT 1";
  for (std::int64_t number = std::numeric_limits<std::int64_t>::max();;) {
    const std::vector<Row> rows = database_.query(sql, {item_id, number, "%" + mention + "%"});
    if (rows.empty()) return std::nullopt;
    number = rows.front().integer("number");
    if (!text_of(item_id, number).contains(mention)) continue;
    const Canvas old = canvas(item_id, number);
    if (const Block* block = old.find(key)) return *block;
  }
}

}  // namespace easel
