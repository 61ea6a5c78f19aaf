#include "supervisor/backup/backup.h"

#include <unistd.h>

#include <cstdio>
#include <thread>

#include "base/limits.h"
#include "base/text.h"
#include "supervisor/backup/archive.h"
#include "supervisor/backup/staging.h"
#include "supervisor/definitions/store_setup.h"
#include "supervisor/store/migrate.h"
#include "supervisor/store/sqlite_database.h"

namespace easel {
namespace {

namespace fs = std::filesystem;

constexpr const char* manifest_name = "manifest.json";

std::array<Path, 4> plain_files(const DataFolder& folder) {
  return {folder.key_file(), folder.config(), folder.admin_token(), folder.agent_token()};
}

std::array<Path, 2> embedded_folders(const DataFolder& folder) {
  return {folder.embedded_data(Environment::development),
          folder.embedded_data(Environment::production)};
}

bool is_embedded_database(const DataFolder& folder, const Path& file) {
  return file.extension() == ".db" &&
         std::ranges::count(embedded_folders(folder), file.parent_path()) > 0;
}

std::vector<Path> embedded_databases(const DataFolder& folder) {
  std::vector<Path> files;
  for (const Path& place : embedded_folders(folder)) {
    if (!fs::exists(place)) continue;
    for (const Path& file : fs::directory_iterator(place)) {
      if (is_embedded_database(folder, file)) files.push_back(file);
    }
  }
  return files;
}

// Takes the locks that SqliteFile's writers take. It takes all or none, to avoid a deadlock with a
// run that holds one and waits for another.
Result<std::vector<Descriptor>> lock_out_writers(std::span<const Path> databases) {
  const Instant deadline = Clock::now() + limits::backup_lock_wait_max;
  std::vector<Descriptor> locks;
  while (locks.size() < databases.size()) {
    Result<Descriptor> lock = lock_file(databases[locks.size()].string() + "-lock");
    if (lock) {
      locks.push_back(std::move(*lock));
      continue;
    }
    if (lock.error().code != ErrorCode::conflict) return Failure(lock.error());
    if (Clock::now() > deadline) {
      return fail("A transaction has kept {} busy for too long (backup_lock_wait_max).",
                  databases[locks.size()].string());
    }
    locks.clear();
    std::this_thread::sleep_for(Milliseconds(1));
  }
  return locks;
}

// Writers wait only while the snapshots are taken. So a run and what it wrote to `main` agree.
Result<std::map<Path, SqliteSnapshot>> take_snapshots(const DataFolder& folder) {
  const std::vector<Path> embedded = embedded_databases(folder);
  const std::vector<Descriptor> locks = TRY(lock_out_writers(embedded));
  std::map<Path, SqliteSnapshot> snapshots;
  snapshots.emplace(folder.store(), TRY(SqliteSnapshot::of(folder.store())));
  for (const Path& file : embedded) snapshots.emplace(file, TRY(SqliteSnapshot::of(file)));
  return snapshots;
}

Result<BackupSummary> write_archive(const DataFolder& folder, const Path& scratch,
                                    const Path& file) {
  ArchiveWriter archive = TRY(ArchiveWriter::create(file));
  Json manifest = {{"easel", EASEL_VERSION}, {"createdAt", to_iso(wall_time())}};
  const auto add = [&](const Path& original, const Path& source) -> Result<> {
    const std::string name = original.lexically_relative(folder.path);
    manifest["files"][name] = TRY(archive.add(name, source));
    return {};
  };

  std::map<Path, SqliteSnapshot> snapshots = TRY(take_snapshots(folder));
  const BackupSummary summary{snapshots.size() - 1, fs::exists(folder.key_file())};
  // Each snapshot is closed once it is copied, since an open one keeps its database's WAL from
  // shrinking.
  for (; !snapshots.empty(); snapshots.erase(snapshots.begin())) {
    const auto& [original, snapshot] = *snapshots.begin();
    const Path copy = scratch / "copy.db";
    TRY(snapshot.copy_to(copy));
    if (original == folder.store()) manifest["storeFormat"] = format_of(*open_sqlite_store(copy));
    TRY(add(original, copy));
    fs::remove(copy);
  }
  for (const Path& original : plain_files(folder)) {
    if (fs::exists(original)) TRY(add(original, original));
  }
  TRY(write_private_file(scratch / manifest_name, to_pretty_text(manifest)));
  TRY(archive.add(manifest_name, scratch / manifest_name));
  TRY(archive.finish());
  return summary;
}

Result<> check_is_empty(const DataFolder& folder) {
  for (const Path& entry : fs::directory_iterator(folder.path)) {
    if (entry == folder.lock_file() || entry.filename() == "lost+found") continue;
    return fail(ErrorCode::conflict,
                "{} is not empty: it holds {}. Restore into a new folder with --data, or move this "
                "one away first.",
                folder.path.string(), entry.filename().string());
  }
  return {};
}

// Gives the checksums by name. Only the names that a backup can have reach the disk.
Result<Json> extract_all(const Path& file, const DataFolder& into) {
  into.make_embedded_folders();
  ArchiveReader archive = TRY(ArchiveReader::open(file));
  Json checksums = Json::object();
  while (const std::optional<std::string> listed = TRY(archive.next())) {
    const std::string name = Path(*listed).lexically_normal();
    const Path target = into.path / name;
    if (name != manifest_name && target != into.store() && !is_embedded_database(into, target) &&
        std::ranges::count(plain_files(into), target) == 0)
      return invalid("The file is not an Easel backup: it holds {}", to_text(shorten(name, 200)));
    std::string checksum = TRY(archive.extract_to(target));
    if (name != manifest_name) checksums[name] = std::move(checksum);
  }
  return checksums;
}

Result<> check_against_manifest(const DataFolder& staged, const Json& checksums) {
  const Result<std::string> text = read_file(staged.path / manifest_name, limits::file_bytes_max);
  const Json manifest = parse_json(text.value_or("")).value_or(Json());
  if (!manifest.contains("files") || !fs::exists(staged.store()))
    return invalid(
        "The file is damaged, or is not an Easel backup: it lacks its manifest or store.");
  if (!same_json(manifest.at("files"), checksums))
    return invalid("The backup is damaged: its files do not match their checksums.");
  return check_format(integer_member(manifest, "storeFormat"), migration_assets());
}

}  // namespace

Result<BackupSummary> back_up(const DataFolder& folder, const Path& file) {
  TRY(check_has_store(folder));
  const Failure taken =
      fail(ErrorCode::conflict, "{} exists already. Choose another name.", file.string());
  if (fs::exists(file)) return taken;

  const auto staging = TRY(Staging::inside(fs::absolute(file).parent_path()));
  const Path draft = staging->folder.path / "backup";
  const BackupSummary summary = TRY(write_archive(folder, staging->folder.path, draft));
  if (fs::exists(file)) return taken;
  fs::rename(draft, file);
  return summary;
}

Result<BackupSummary> restore(const DataFolder& folder, const Path& file) {
  const Descriptor lock = TRY(folder.lock());
  TRY(check_is_empty(folder));
  const auto staging = TRY(Staging::inside(folder.path));
  const DataFolder& staged = staging->folder;
  TRY(check_against_manifest(staged, TRY(extract_all(file, staged))));

  const auto move_in = [&](const Path& entry) {
    fs::rename(entry, folder.path / entry.filename());
  };
  move_in(embedded_folders(staged).front().parent_path());
  for (const Path& entry : plain_files(staged)) {
    if (fs::exists(entry)) move_in(entry);
  }
  move_in(staged.store());  // last, so that a folder with a store has everything
  return BackupSummary{embedded_databases(folder).size(), fs::exists(folder.key_file())};
}

}  // namespace easel
