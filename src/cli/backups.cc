#include <iostream>

#include "base/text.h"
#include "cli/commands.h"
#include "supervisor/backup/backup.h"
#include "supervisor/settings/config.h"

namespace easel {
namespace {

std::string contents_of(const BackupSummary& summary) {
  return "the store and " + count_of(summary.embedded_databases, "embedded database");
}

}  // namespace

Result<> write_backup(const DataFolder& folder, const std::string& file) {
  // A fault in the config must not stand in the way of a backup.
  if (load_config(folder.config()).value_or(Config()).cluster.is_on()) {
    return fail(
        "A cluster keeps its data in PostgreSQL and NATS, not in this folder. Back it up with "
        "pg_dumpall, and keep the secret key.");
  }
  const BackupSummary summary = TRY(back_up(folder, file));
  std::cout
      << fmt::format("Wrote {} to {}.\n", contents_of(summary), file)
      << (summary.has_secret_key
              ? "It holds the secret key and tokens too, so keep it private.\n"
              : "It has no secret.key. Keep EASEL_SECRET_KEY, which a restored store needs.\n");
  return {};
}

Result<> restore_backup(const DataFolder& folder, const std::string& file) {
  const BackupSummary summary = TRY(restore(folder, file));
  std::cout << fmt::format("Restored {}. Start it{} with:\n  {}\n", contents_of(summary),
                           summary.has_secret_key ? "" : ", once EASEL_SECRET_KEY is set,",
                           folder.command_line("serve"));
  return {};
}

}  // namespace easel
