#include "supervisor/data_folder.h"

#include "base/process.h"

namespace easel {

namespace fs = std::filesystem;

Result<DataFolder> DataFolder::locate(const std::string& chosen) {
  if (!chosen.empty()) return DataFolder{fs::absolute(chosen)};
  if (const auto folder = environment_variable("EASEL_DATA"))
    return DataFolder{fs::absolute(*folder)};
  if (const auto folder = environment_variable("XDG_DATA_HOME"))
    return DataFolder{fs::absolute(*folder) / "easel"};
  if (const auto home = environment_variable("HOME"))
    return DataFolder{fs::absolute(*home) / ".local/share/easel"};
  return invalid("HOME is not set, so name a data folder with --data or EASEL_DATA.");
}

Result<Descriptor> DataFolder::lock() const {
  std::error_code error;
  if (fs::create_directories(path, error)) fs::permissions(path, fs::perms::owner_all, error);
  if (error) return fail("Cannot make the data folder {}: {}", path.string(), error.message());
  Result<Descriptor> held = lock_file(path / "easel.lock");
  if (held || held.error().code != ErrorCode::conflict) return held;
  return fail(ErrorCode::conflict,
              "Another Easel is already running on {}, and holds its lock. Stop it, or choose "
              "another folder with --data.",
              path.string());
}

}  // namespace easel
