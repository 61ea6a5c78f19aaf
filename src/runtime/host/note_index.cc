#include "runtime/host/note_index.h"

#include <sys/stat.h>

#include <filesystem>

#include "base/charset.h"
#include "base/limits.h"
#include "base/log.h"
#include "base/text.h"
#include "runtime/host/note_text.h"
#include "runtime/host/user_files.h"

namespace easel {
namespace {

namespace fs = std::filesystem;

std::string stamp_of(const Path& file) {
  struct stat status{};
  stat(file.c_str(), &status);
  return fmt::format("{} {} {}.{}", status.st_ino, status.st_size, status.st_ctim.tv_sec,
                     status.st_ctim.tv_nsec);
}

// Each with the name by which results show it. Links and hidden folders are left out.
Result<std::map<Path, std::string>> list_notes(const HostSettings& settings) {
  std::map<Path, std::string> notes;
  for (const std::string& folder : settings.kb_folders) {
    if (!fs::is_directory(folder))
      return fail("the folder {} does not exist. Check kb.folders in easel.toml.", folder);
    for (fs::recursive_directory_iterator entry(folder,
                                                fs::directory_options::skip_permission_denied);
         entry != fs::end(entry); ++entry) {
      const Path& path = entry->path();
      if (path.filename().string().starts_with('.')) entry.disable_recursion_pending();
      const std::string extension = to_lower(path.extension().string());
      if ((extension != ".md" && extension != ".markdown") || entry->is_symlink() ||
          !entry->is_regular_file())
        continue;
      notes.emplace(path, path.lexically_relative(folder));
      if (notes.size() > limits::kb_files_max)
        return fail("the kb folders hold more than {} files (kb_files_max)", limits::kb_files_max);
    }
  }
  return notes;
}

}  // namespace

NoteIndex::NoteIndex(HostSettings settings) : settings_(std::move(settings)) {}

Result<std::vector<NoteHit>> NoteIndex::search(std::string_view query, std::int64_t count) {
  if (settings_.kb_folders.empty())
    return fail("there is nothing to search. Set kb.folders in easel.toml.");
  const std::map<Path, std::string> notes = TRY(list_notes(settings_));
  if (const Result<> refreshed = refresh(notes); !refreshed) {
    connection_.reset();  // half an update is worse than none
    return fail("the kb index failed: {}", refreshed.error().message);
  }
  const std::string match = to_match_query(query);
  if (match.empty()) return std::vector<NoteHit>();
  return run(
      "SELECT source, text FROM passages WHERE passages MATCH ? ORDER BY rank, source LIMIT ?",
      {match, std::to_string(count)});
}

Result<> NoteIndex::refresh(const std::map<Path, std::string>& notes) {
  if (!connection_) {
    connection_ = TRY(SqliteConnection::open("", SqliteConnection::Mode::create));
    files_.clear();
    // Porter's stemmer finds "returns" for "return". Marks are letters in Thai and Hindi.
    TRY(
        run("CREATE VIRTUAL TABLE passages USING fts5(words, source UNINDEXED, text UNINDEXED, "
            "tokenize = \"porter unicode61 categories 'L* M* N* Co'\")"));
  }
  TRY(run("BEGIN"));
  for (auto file = files_.begin(); file != files_.end();) {
    const bool is_stale =
        !notes.contains(file->first) || stamp_of(file->first) != file->second.stamp;
    if (is_stale) TRY(remove(file->second));
    file = is_stale ? files_.erase(file) : std::next(file);
  }
  for (const auto& [file, source] : notes) {
    if (!files_.contains(file)) TRY(add(file, source, files_[file]));
  }
  TRY(run("COMMIT"));
  return {};
}

Result<> NoteIndex::add(const Path& file, const std::string& source, Indexed& entry) {
  entry = {stamp_of(file), rows_made_, rows_made_};
  const Result<std::string> bytes = read_file(file, limits::file_bytes_max);
  if (!bytes) {
    log::warn("kb leaves out a file: {}", bytes.error().message);
    return {};
  }
  Result<std::string> text = decode_file(settings_, *bytes, {});
  if (!text) {
    log::warn("kb may not find the words of {}: it {}. Set files.encodings in easel.toml.",
              file.string(), text.error().message);
    text = decode_text(*bytes, "", BadBytes::replace);
  }
  for (const std::string& passage : split_into_passages(text.value())) {
    TRY(run(
        "INSERT INTO passages (rowid, words, source, text) VALUES (CAST(? AS INTEGER), ?, ?, ?)",
        {std::to_string(rows_made_++), to_indexed_words(passage), source, passage}));
  }
  entry.end_row = rows_made_;
  return {};
}

Result<> NoteIndex::remove(const Indexed& entry) {
  TRY(run("DELETE FROM passages WHERE rowid >= CAST(? AS INTEGER) AND rowid < CAST(? AS INTEGER)",
          {std::to_string(entry.first_row), std::to_string(entry.end_row)}));
  return {};
}

Result<std::vector<NoteHit>> NoteIndex::run(const char* sql,
                                            const std::vector<std::string>& values) {
  const SqliteStatement statement = TRY(connection_->prepare(sql));
  int index = 0;
  for (const std::string& value : values) TRY(statement.bind(++index, value));
  std::vector<NoteHit> rows;
  while (TRY(statement.step()))
    rows.push_back({std::string(statement.text(0)), std::string(statement.text(1))});
  return rows;
}

}  // namespace easel
