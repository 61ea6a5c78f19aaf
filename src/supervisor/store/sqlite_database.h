#pragma once

#include "base/files.h"
#include "supervisor/store/database.h"

struct sqlite3;

namespace easel {

// Makes the file if there is none. A commit is on disk when it returns.
std::unique_ptr<Database> open_sqlite_store(const Path& file);

// Any SQLite file as it is at one moment, whoever goes on writing to it. Faults are thrown.
class SqliteMoment {
 public:
  explicit SqliteMoment(const Path& file);

  // Into a new file, which only its owner can read.
  void copy_to(const Path& file) const;

 private:
  std::shared_ptr<sqlite3> connection_;
};

}  // namespace easel
