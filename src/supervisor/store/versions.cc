#include "supervisor/store/versions.h"

namespace easel {
namespace {

Version read(const Row& row) {
  return {row.text("id"),          row.text("item_id"),
          row.integer("number"),   row.text("title"),
          row.text("description"), row.text("author"),
          row.time("created_at"),  row.text("parent_id"),
          row.integer("revision"), Document<ItemSettings>(row.json("settings"))};
}

}  // namespace

void Versions::add(const Version& version) {
  database_.insert("versions", {{"id", version.id},
                                {"item_id", version.item_id},
                                {"number", version.number},
                                {"title", version.title},
                                {"description", version.description},
                                {"author", version.author},
                                {"created_at", version.created_at},
                                {"parent_id", version.parent_id},
                                {"revision", version.revision},
                                {"settings", to_text(version.settings.json())}});
}

std::optional<Version> Versions::find(const std::string& item_id, const std::string& id) {
  return database_.first(read, "SELECT * FROM versions WHERE item_id = ? AND id = ?",
                         {item_id, id});
}

std::optional<Version> Versions::find(const std::string& item_id, std::int64_t number) {
  return database_.first(read, "SELECT * FROM versions WHERE item_id = ? AND number = ?",
                         {item_id, number});
}

std::vector<Version> Versions::of_item(const std::string& item_id) {
  return database_.all(read, "SELECT * FROM versions WHERE item_id = ? ORDER BY number DESC",
                       {item_id});
}

std::int64_t Versions::next_number(const std::string& item_id) {
  return database_.number("SELECT COALESCE(MAX(number), 0) + 1 FROM versions WHERE item_id = ?",
                          {item_id});
}

}  // namespace easel
