#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "base/members.h"
#include "base/sql/sqlite.h"
#include "protocol/host_settings.h"

namespace easel {

struct NoteHit {
  std::string source;  // the file's path within its folder
  std::string text;

  EASEL_MEMBERS(source, text)
};

// A full-text index of the Markdown files in the `kb` folders, in a temporary database. Its calls
// block, and are made on one thread.
class NoteIndex {
 public:
  explicit NoteIndex(HostSettings settings);

  // The best first, by BM25. It first catches up with the files.
  Result<std::vector<NoteHit>> search(std::string_view query, std::int64_t count);

 private:
  struct Indexed {
    std::string stamp;  // changes with the file
    std::size_t first_row = 0;
    std::size_t end_row = 0;
  };

  // `notes` has each file with the name that a hit shows.
  Result<> refresh(const std::map<Path, std::string>& notes);
  Result<> add(const Path& file, const std::string& source, Indexed& entry);
  Result<> remove(const Indexed& entry);
  Result<std::vector<NoteHit>> run(const char* sql, const std::vector<std::string>& values = {});

  HostSettings settings_;
  std::optional<SqliteConnection> connection_;
  std::map<Path, Indexed> files_;
  std::size_t rows_made_ = 0;
};

}  // namespace easel
