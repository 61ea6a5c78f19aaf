#pragma once

#include "model/items/item_settings.h"
#include "supervisor/store/table.h"

namespace easel {

// A revision of a canvas with its settings, under a name. It never changes.
struct Version {
  std::string id;
  std::string item_id;
  std::int64_t number = 0;
  std::string title;
  std::string description;
  std::string author;
  Timestamp created_at;
  std::string parent_id;
  std::int64_t revision = 0;
  Document<ItemSettings> settings;
};

class Versions : public Table {
 public:
  using Table::Table;

  void add(const Version& version);
  std::optional<Version> find(const std::string& item_id, const std::string& id);
  // Nothing for the number 0.
  std::optional<Version> find(const std::string& item_id, std::int64_t number);
  // The newest first.
  std::vector<Version> of_item(const std::string& item_id);
  std::int64_t next_number(const std::string& item_id);
};

}  // namespace easel
