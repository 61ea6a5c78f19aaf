#include "supervisor/tools/transfer/project_files.h"

#include <algorithm>
#include <set>

#include "base/files.h"
#include "base/text.h"
#include "model/schema/schema.h"
#include "supervisor/store/upgrade.h"

namespace easel {
namespace {

constexpr std::string_view layout_suffix = ".layout.json";
constexpr std::size_t file_name_chars_max = 80;

// Git and editors change line ends as they see fit.
std::string with_plain_line_ends(std::string_view text) {
  return replace_all(replace_all(text, "\r\n", "\n"), "\r", "\n");
}

// Users' data of the same form is wrapped in `{"$literal": ...}`.
bool is_marker(const Json& value) {
  return value.is_object() && value.size() == 1 &&
         (value.contains("$file") || value.contains("$js") || value.contains("$literal"));
}

class ResourceWriter {
 public:
  ResourceWriter(const Resource& resource, ProjectFiles& files)
      : resource_(resource), files_(files) {}

  void write() {
    files_[resource_.path + ".json"] = to_pretty_text(with_markers(resource_.document, "")) + "\n";
    if (!resource_.layout.is_null())
      files_[resource_.path + std::string(layout_suffix)] = to_pretty_text(resource_.layout) + "\n";
  }

 private:
  Json with_markers(const Json& value, const std::string& place) {
    if (value.is_string() && resource_.scripts.contains(plain_text(value)))
      return put_in_file(plain_text(value), place);
    if (is_marker(value)) return {{"$literal", value}};
    if (!value.is_structured()) return value;
    Json copy = value;
    for (const auto& [name, part] : copy.items())
      part = with_markers(part, place.empty() ? name : fmt::format("{}.{}", place, name));
    return copy;
  }

  // As in sign-up/jsrunner_1.value.js.
  std::string file_for(std::string_view place) {
    constexpr std::string_view blocks = "canvas.blocks.";
    std::string name(place);
    if (name.starts_with(blocks))
      name = name.substr(blocks.size()).replace(name.find(".data.") - blocks.size(), 6, ".");
    std::ranges::replace_if(
        name, [](char c) { return !is_alphanumeric(c) && c != '.' && c != '-'; }, '_');
    name.resize(std::min(name.size(), file_name_chars_max));
    const std::string stem = name;
    // Some file systems ignore letter case.
    for (int number = 2; !taken_.insert(to_lower(name)).second; ++number)
      name = fmt::format("{}-{}", stem, number);
    const std::string own = Path(resource_.path).filename().string();
    if (resource_.kind == "migration")
      return fmt::format("{}{}.sql", own, name.substr(std::string_view("sql").size()));
    return fmt::format("{}/{}.js", own, name);
  }

  Json put_in_file(const std::string& text, const std::string& place) {
    const bool has_prefix = text.starts_with(script_prefix);
    const std::string file = file_for(place);
    files_[(Path(resource_.path).parent_path() / file).string()] =
        with_plain_line_ends(text.substr(has_prefix ? script_prefix.size() : 0)) + "\n";
    return {{has_prefix ? "$js" : "$file", file}};
  }

  const Resource& resource_;
  ProjectFiles& files_;
  std::set<std::string> taken_;
};

void upgrade(Json& document) {
  upgrade_settings(document);
  if (!member(member(document, "canvas"), "blocks").is_structured()) return;
  for (Json& block : document["canvas"]["blocks"]) {
    if (block.contains("data")) upgrade_block(text_member(block, "type"), block["data"]);
  }
}

class ProjectReader {
 public:
  explicit ProjectReader(const ProjectFiles& files) : files_(files) {}

  Result<std::vector<Resource>> read_all(std::vector<std::string>& unused) {
    const std::int64_t format = TRY(read_format());
    std::vector<Resource> resources;
    for (const auto& [kind, folder] : resource_kinds) {
      for (const auto& [path, text] : files_) {
        const std::string lower = to_lower(path);
        if (Path(lower).parent_path() != folder || !lower.ends_with(".json") ||
            lower.ends_with(layout_suffix))
          continue;
        resources.push_back(TRY(read_resource(kind, path)));
        if (format == 1) upgrade(resources.back().document);
      }
    }
    for (const auto& [path, text] : files_) {
      if (!used_.contains(path)) unused.push_back(path);
    }
    return resources;
  }

 private:
  Result<Json> read_object(const std::string& path) {
    used_.insert(path);
    Result<Json> json = parse_own_json(without_bom(files_.at(path)));
    if (!json) return invalid("{}: is not JSON: {}", path, json.error().message);
    return json->is_object() ? json : invalid("{}: holds no JSON object", path);
  }

  Result<std::int64_t> read_format() {
    if (!files_.contains(manifest_file))
      return invalid("there is no {}, so this is not an exported project", manifest_file);
    const Json format = member(TRY(read_object(manifest_file)), "format");
    if (format.is_number_integer() && format >= 1 && format <= project_format)
      return format.get<std::int64_t>();
    return invalid("{}: has the format {}, and this Easel reads 1 to {}", manifest_file,
                   to_text(format), project_format);
  }

  Result<Resource> read_resource(std::string_view kind, const std::string& path) {
    Resource resource{kind, path.substr(0, path.rfind('.')), TRY(read_object(path))};
    if (const Result<> filled = fill_markers(resource.document, Path(path).parent_path()); !filled)
      return invalid("{}: {}", path, filled.error().message);
    if (const std::string layout = resource.path + std::string(layout_suffix);
        files_.contains(layout))
      resource.layout = TRY(read_object(layout));
    return resource;
  }

  Result<> fill_markers(Json& value, const Path& folder) {
    if (!value.is_structured()) return {};
    if (!is_marker(value)) {
      for (Json& part : value) TRY(fill_markers(part, folder));
    } else if (value.contains("$literal")) {
      value = Json(value.front());
    } else {
      const std::string text =
          TRY(read_script(folder / replace_all(plain_text(value.front()), "\\", "/")));
      value = fmt::format("{}{}", value.contains("$js") ? script_prefix : "", text);
    }
    return {};
  }

  Result<std::string> read_script(const Path& path) {
    const auto file = files_.find(path.lexically_normal().string());
    if (file == files_.end())
      return invalid("it names the file {}, which is missing", path.string());
    used_.insert(file->first);
    std::string text = with_plain_line_ends(without_bom(file->second));
    if (text.ends_with('\n')) text.pop_back();
    return text;
  }

  const ProjectFiles& files_;
  std::set<std::string> used_;
};

}  // namespace

ProjectFiles write_project_files(const std::vector<Resource>& resources) {
  ProjectFiles files = {{manifest_file, to_pretty_text({{"format", project_format}}) + "\n"}};
  for (const Resource& resource : resources) ResourceWriter(resource, files).write();
  return files;
}

Result<std::vector<Resource>> read_project_files(const ProjectFiles& files,
                                                 std::vector<std::string>& unused) {
  return ProjectReader(files).read_all(unused);
}

}  // namespace easel
