#include "supervisor/settings/data_folder.h"

#include "base/crypto.h"
#include "base/id.h"
#include "base/limits.h"
#include "base/process.h"
#include "base/text.h"
#include "base/vault.h"

namespace easel {

namespace fs = std::filesystem;

namespace {

std::string shell_word(const std::string& text) {
  return is_word(text, "/._-+") ? text : "'" + replace_all(text, "'", R"('\'')") + "'";
}

}  // namespace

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

std::string DataFolder::command_line(std::string_view command) const {
  // The path is read once, at the start: after an upgrade has replaced the file, the link ends in "
  // (deleted)".
  static const Path program = fs::read_symlink("/proc/self/exe");
  return fmt::format("{} {} --data {}", shell_word(program), command, shell_word(path));
}

bool DataFolder::is_served() const {
  if (!fs::exists(lock_file())) return false;
  const Result<Descriptor> held = easel::lock_file(lock_file());
  return !held && held.error().code == ErrorCode::conflict;
}

void DataFolder::make_embedded_folders() const {
  for (const Environment environment : environments) {
    const Path data = embedded_data(environment);
    if (!fs::create_directories(data)) continue;
    for (const Path& made : {data, data.parent_path()}) fs::permissions(made, fs::perms::owner_all);
  }
}

Result<std::string> DataFolder::secret_key(bool is_new_store) const {
  const Path file = key_file();
  const std::optional<std::string> variable = environment_variable("EASEL_SECRET_KEY");
  if (!variable && !fs::exists(file)) {
    if (!is_new_store)
      return fail("The store's secret key is missing. Put {} back, or set EASEL_SECRET_KEY.",
                  file.string());
    TRY(write_private_file(file, to_hex(random_bytes(Vault::key_bytes)) + "\n"));
  }
  const std::string text = variable ? *variable : TRY(read_file(file, limits::config_bytes_max));
  std::string key = from_hex(trim(without_bom(text))).value_or("");
  if (key.size() == Vault::key_bytes) return key;
  return invalid("{} must be 64 hexadecimal digits.",
                 variable ? "EASEL_SECRET_KEY" : file.string());
}

Result<std::string> DataFolder::node_id() const {
  const Path file = path / "node.id";
  if (!fs::exists(file)) TRY(write_private_file(file, new_id() + "\n"));
  const std::string text = TRY(read_file(file, limits::kib));
  const std::string_view id = trim(without_bom(text));
  if (id.empty()) return invalid("{} is empty. Delete it to get a new id.", file.string());
  return std::string(id);
}

Result<Descriptor> DataFolder::lock() const {
  std::error_code error;
  if (fs::create_directories(path, error)) fs::permissions(path, fs::perms::owner_all, error);
  if (error) return fail("Cannot make the data folder {}: {}", path.string(), error.message());
  Result<Descriptor> held = easel::lock_file(lock_file());
  if (held || held.error().code != ErrorCode::conflict) return held;
  return fail(ErrorCode::conflict,
              "Another Easel is already running on {}, and holds its lock. Stop it, or choose "
              "another folder with --data.",
              path.string());
}

}  // namespace easel
