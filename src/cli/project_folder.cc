#include "cli/project_folder.h"

#include <algorithm>

#include <fstream>

#include "base/charset.h"
#include "base/limits.h"
#include "base/text.h"

namespace easel {
namespace {

namespace fs = std::filesystem;

bool is_resource_folder(const Path& name) {
  return std::ranges::count(resource_kinds, to_lower(name.string()), &ResourceKind::folder) > 0;
}

// `path` is relative to the project's folder.
bool is_project_file(const Path& path) {
  if (path == manifest_file) return true;
  const std::string extension = to_lower(path.extension().string());
  const bool is_hidden =
      std::ranges::any_of(path, [](const Path& part) { return part.string().starts_with('.'); });
  return !is_hidden && path.has_parent_path() && is_resource_folder(*path.begin()) &&
         (extension == ".json" || extension == ".js" || extension == ".sql");
}

Result<std::vector<Path>> list_project_files(const Path& folder) {
  std::vector<Path> paths;
  for (fs::recursive_directory_iterator entry(folder), end; entry != end; ++entry) {
    const Path path = entry->path().lexically_relative(folder);
    if (entry.depth() == 0 && !is_resource_folder(path)) entry.disable_recursion_pending();
    if (!is_project_file(path)) continue;
    // A checkout's link could lead to any file of this user.
    if (entry->is_symlink())
      return fail("{} is a symbolic link. Put the file itself there.", entry->path().string());
    if (entry->is_regular_file()) paths.push_back(path);
    if (paths.size() > limits::project_files_max)
      return fail("{} has more than {} files (project_files_max)", folder.string(),
                  limits::project_files_max);
  }
  return paths;
}

Result<> write_if_changed(const Path& file, const std::string& text) {
  if (read_file(file).value_or("") == text) return {};
  fs::create_directories(file.parent_path());
  std::ofstream stream(file, std::ios::binary);
  stream << text << std::flush;
  return stream ? Result<>() : fail_with_errno("Cannot write " + file.string());
}

}  // namespace

Result<ProjectFiles> read_project_folder(const Path& folder) {
  ProjectFiles files;
  std::size_t bytes = 0;
  for (const Path& path : TRY(list_project_files(folder))) {
    Result<std::string> text =
        decode_text(TRY(read_file(folder / path, limits::project_bytes_max)), "", BadBytes::refuse);
    if (!text) return fail("{}: {}. Save it as UTF-8.", path.string(), text.error().message);
    bytes += text->size();
    if (bytes > limits::project_bytes_max)
      return fail("{} holds more than {} MB (project_bytes_max)", folder.string(),
                  limits::project_bytes_max / limits::mib);
    files[path.string()] = std::move(*text);
  }
  return files;
}

Result<> write_project_folder(const Path& folder, const ProjectFiles& files) {
  fs::create_directories(folder);
  const std::vector<Path> earlier = TRY(list_project_files(folder));
  if (!earlier.empty() && !fs::exists(folder / manifest_file))
    return fail("{} has {} but no {}, so it is no export. Choose another folder.", folder.string(),
                earlier.front().string(), manifest_file);
  for (const auto& [path, text] : files) {
    if (!is_project_file(path) ||
        !lies_in(fs::weakly_canonical(folder / path), fs::canonical(folder)))
      return fail("{} would lie outside the project's folders", to_text(path));
  }
  for (const Path& path : earlier) {
    if (files.contains(path.string())) continue;
    fs::remove(folder / path);
    if (fs::is_empty(folder / path.parent_path())) fs::remove(folder / path.parent_path());
  }
  for (const auto& [path, text] : files) TRY(write_if_changed(folder / path, text));
  return {};
}

}  // namespace easel
