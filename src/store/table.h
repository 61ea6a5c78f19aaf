#pragma once

#include "base/limits.h"
#include "store/database.h"

namespace easel {

// Reads and writes one kind of record. The rules about them are in the tools.
class Table {
 public:
  explicit Table(Database& database) : database_(database) {}

 protected:
  Database& database_;
};

// A page of a long list. It asks for one row more than it shows, to tell whether another follows.
struct PageRequest {
  std::int64_t limit() const { return limits::page_rows + 1; }
  std::int64_t offset() const {
    return (number - 1) * static_cast<std::int64_t>(limits::page_rows);
  }

  std::int64_t number = 1;
};

}  // namespace easel
