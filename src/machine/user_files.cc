#include "machine/user_files.h"

#include <fcntl.h>
#include <glob.h>
#include <sys/stat.h>
#include <unistd.h>

#include <filesystem>
#include <span>

#include "base/charset.h"
#include "base/files.h"
#include "base/id.h"
#include "base/limits.h"
#include "base/text.h"

namespace easel {
namespace {

namespace fs = std::filesystem;

Result<Path> locate(const MachineSettings& settings, const std::string& path, const Path& base) {
  if (trim(path).empty() || path.contains('\0'))
    return fail("the path is blank, or holds a NUL character");
  return settings.locate(trim(path), base);
}

// Follows every link, even to what does not exist yet.
Result<Path> resolve(const MachineSettings& settings, Path path) {
  for (int round = 0; round < limits::path_links_max; ++round) {
    Path resolved = fs::weakly_canonical(path);
    if (fs::is_symlink(resolved)) resolved = resolved.parent_path() / fs::read_symlink(resolved);
    if (std::exchange(path, resolved) != resolved) continue;
    if (!lies_in(path, fs::weakly_canonical(settings.data_folder))) return path;
    return fail("{} is in Easel's data folder, which blocks may not touch", path.string());
  }
  return fail("{} has too many links", path.string());
}

Result<Path> last_match(const Path& pattern) {
  if (fs::exists(pattern)) return pattern;
  glob_t found{};
  glob(pattern.c_str(), GLOB_NOSORT, nullptr, &found);
  std::string last;
  for (const char* name : std::span(found.gl_pathv, found.gl_pathc)) {
    if (last < name && fs::is_regular_file(name)) last = name;
  }
  globfree(&found);
  if (last.empty()) return fail("no file matches {}. Check the path.", pattern.string());
  return last;
}

bool write_durably(const Descriptor& file, std::string_view content) {
  return write_all(file, content) && fsync(file.get()) == 0;
}

Result<> append(const Path& path, std::string_view content) {
  const Descriptor file(
      open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW | O_CLOEXEC, 0666));
  return write_durably(file, std::string(content) + '\n')
             ? Result<>()
             : fail_with_errno("cannot write " + path.string());
}

Result<> replace(const Path& path, std::string_view content) {
  const Path draft = path.parent_path() / (".easel-" + new_id());
  const Descriptor file(open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
  if (struct stat old{}; file && stat(path.c_str(), &old) == 0)
    fchmod(file.get(), old.st_mode & ACCESSPERMS);
  if (write_durably(file, content) && rename(draft.c_str(), path.c_str()) == 0) return {};
  Failure failure = fail_with_errno("cannot write " + path.string());
  unlink(draft.c_str());
  return failure;
}

}  // namespace

Result<std::string> read_user_file(const MachineSettings& settings, const std::string& pattern,
                                   const std::vector<std::string>& encodings) {
  const Path path =
      TRY(resolve(settings, TRY(last_match(TRY(locate(settings, pattern, settings.write_root))))));
  if (!fs::is_regular_file(path)) return fail("{} is not a file", path.string());
  Result<std::string> bytes = read_file(path, limits::file_bytes_max);
  if (!bytes)
    return fail("{}{}", bytes.error().message,
                bytes.error().code == ErrorCode::too_large ? " (file_bytes_max)" : "");
  std::string reason;
  for (const std::string& encoding : encodings) {
    const Result<std::string> text = decode_text(*bytes, encoding, BadBytes::refuse);
    if (text) return std::string(without_bom(*text));
    reason = text.error().message;
  }
  return fail("{} is not text in {} ({}). Name its encoding in `encodings`.", path.string(),
              join_choices(encodings), reason);
}

Result<std::string> write_user_file(const MachineSettings& settings, const std::string& path,
                                    std::string_view content, WriteMode mode) {
  const Path root = fs::weakly_canonical(settings.write_root);
  const Path target = TRY(resolve(settings, TRY(locate(settings, path, root))));
  if (!lies_in(target, root)) {
    return fail("{} is outside {}. Write inside it, or change files.write_root in easel.toml.",
                target.string(), root.string());
  }
  if (!target.has_filename() || (fs::exists(target) && !fs::is_regular_file(target)))
    return fail("{} is not a file", target.string());
  fs::create_directories(target.parent_path());
  TRY(mode == WriteMode::append ? append(target, content) : replace(target, content));
  // A new name is on disk only once its folder is.
  fsync(Descriptor(open(target.parent_path().c_str(), O_DIRECTORY | O_CLOEXEC)).get());
  return target.string();
}

}  // namespace easel
