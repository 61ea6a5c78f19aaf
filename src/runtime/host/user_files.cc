#include "runtime/host/user_files.h"

#include <fcntl.h>
#include <glob.h>
#include <sys/stat.h>
#include <uchardet.h>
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

Result<Path> locate(const HostSettings& settings, const std::string& path, const Path& base) {
  if (trim(path).empty() || path.contains('\0'))
    return fail("the path is blank, or holds a NUL character");
  return settings.locate(trim(path), base);
}

// Follows every link, even to what does not exist yet.
Result<Path> resolve(const HostSettings& settings, Path path) {
  for (int round = 0; round < limits::path_links_max; ++round) {
    Path resolved = fs::weakly_canonical(path);
    if (fs::is_symlink(resolved)) resolved = resolved.parent_path() / fs::read_symlink(resolved);
    const bool has_changed = resolved != path;
    path = resolved;
    if (has_changed) continue;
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

// Most text in Windows-1252 is valid Big5 too, so fitting proves nothing.
bool looks_like_big5(std::string_view bytes) {
  const std::unique_ptr<uchardet, decltype(&uchardet_delete)> detector(uchardet_new(),
                                                                       uchardet_delete);
  uchardet_handle_data(detector.get(), bytes.data(), bytes.size());
  uchardet_data_end(detector.get());
  return equals_ignoring_case(uchardet_get_charset(detector.get()), "BIG5");
}

// A home's hidden entries hold keys, and scripts that run at the next login.
Result<> refuse_hidden_in_home(const HostSettings& settings, const Path& root, const Path& target) {
  const Path home = fs::weakly_canonical(settings.home);
  if (!lies_in(target, home)) return {};
  Path entry = home;
  for (const Path& name : target.lexically_relative(home)) {
    entry /= name;
    if (!name.string().starts_with('.') || lies_in(root, entry)) continue;
    return fail(
        "{} is a hidden file or folder of the home, which writefile leaves alone. To write there, "
        "set files.write_root in easel.toml to a folder inside it.",
        entry.string());
  }
  return {};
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

Result<std::string> decode_file(const HostSettings& settings, std::string_view bytes,
                                std::vector<std::string> encodings) {
  if (const std::string marked = marked_charset(bytes); !marked.empty()) encodings = {marked};
  if (encodings.empty()) encodings = settings.encodings;
  const bool is_guessed = encodings.empty();
  if (is_guessed) encodings = {"UTF-8"};

  Result<std::string> text;
  for (const std::string& encoding : encodings) {
    text = decode_text(bytes, encoding, BadBytes::refuse);
    if (text) break;
  }
  if (!text && is_guessed && looks_like_big5(bytes))
    text = decode_text(bytes, "cp950", BadBytes::refuse);
  // UTF-16 without its mark is often valid UTF-8.
  if (text && is_guessed && text->contains('\0')) text = invalid("it holds NUL bytes");
  if (text) return std::string(without_bom(*text));
  return fail("is not text in {} ({})", join_choices(encodings), text.error().message);
}

Result<std::string> read_user_file(const HostSettings& settings, const std::string& pattern,
                                   const std::vector<std::string>& encodings) {
  const Path path =
      TRY(resolve(settings, TRY(last_match(TRY(locate(settings, pattern, settings.write_root))))));
  if (!fs::is_regular_file(path)) return fail("{} is not a file", path.string());
  Result<std::string> bytes = read_file(path, limits::file_bytes_max);
  if (!bytes)
    return fail("{}{}", bytes.error().message,
                bytes.error().code == ErrorCode::too_large ? " (file_bytes_max)" : "");
  Result<std::string> text = decode_file(settings, *bytes, encodings);
  if (text) return text;
  return fail("{} {}. Name its encoding in `encodings`.", path.string(), text.error().message);
}

Result<std::string> write_user_file(const HostSettings& settings, const std::string& path,
                                    std::string_view content, WriteMode mode) {
  const Path root = fs::weakly_canonical(settings.write_root);
  const Path named = TRY(locate(settings, path, root));
  const Path target = TRY(resolve(settings, named));
  if (!lies_in(target, root)) {
    return fail("{} is outside {}. Write inside it, or change files.write_root in easel.toml.",
                target.string(), root.string());
  }
  // A hidden entry may be a link to a plain one, as where a repository holds the dotfiles.
  TRY(refuse_hidden_in_home(settings, root, target));
  TRY(refuse_hidden_in_home(settings, root, named.lexically_normal()));
  if (!target.has_filename() || (fs::exists(target) && !fs::is_regular_file(target)))
    return fail("{} is not a file", target.string());
  fs::create_directories(target.parent_path());
  TRY(mode == WriteMode::append ? append(target, content) : replace(target, content));
  // A new name is on disk only once its folder is.
  fsync(Descriptor(open(target.parent_path().c_str(), O_DIRECTORY | O_CLOEXEC)).get());
  return target.string();
}

}  // namespace easel
