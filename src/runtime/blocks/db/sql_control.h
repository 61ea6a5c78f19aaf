#pragma once

#include <string>

namespace easel {

// What a user's SQL does to its transaction and its session. Whether it writes is for the database
// to say, as far as that can.
struct SqlControl {
  explicit SqlControl(const std::string& sql);

  bool ends() const { return commits || rolls_back; }

  bool begins;
  bool commits;
  bool rolls_back;
  bool chains;  // AND CHAIN
  bool goes_on_after_commit;
  bool is_one_statement;
  bool changes_session;  // and does nothing else
  // PostgreSQL may give its transaction no number, as with a foreign table.
  bool looks_like_a_write;
  // In lower case, where it is only a SAVEPOINT or a RELEASE.
  std::string new_savepoint;
  std::string released_savepoint;
};

}  // namespace easel
