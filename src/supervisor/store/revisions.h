#pragma once

#include <optional>
#include <set>
#include <string>

#include "model/canvas/canvas.h"
#include "supervisor/store/table.h"

namespace easel {

struct Revision {
  std::int64_t number = 0;
  Timestamp created_at;
  std::string author;
  std::vector<std::string> changes;
  std::set<std::string> blocks;  // the keys that the changes name
};

// Every state that a canvas has had.
class Revisions : public Table {
 public:
  using Table::Table;

  Result<> add(const std::string& item_id, const Revision& revision, const Canvas& canvas);
  // The revision must exist.
  Canvas canvas(const std::string& item_id, std::int64_t number);
  // The newest first.
  std::vector<Revision> page(const std::string& item_id, PageRequest page);
  // Nothing for a time before the item was made.
  std::optional<std::int64_t> newest_at(const std::string& item_id, Timestamp time);
  // The block as it was in the last revision that had it.
  std::optional<Block> find_block(const std::string& item_id, const std::string& key);

 private:
  std::string text_of(const std::string& item_id, std::int64_t number);
};

}  // namespace easel
