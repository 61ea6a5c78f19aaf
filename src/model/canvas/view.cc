#include "model/canvas/view.h"

#include <set>

#include "base/text.h"

namespace easel {
namespace {

constexpr std::size_t note_chars_max = 400;
constexpr std::size_t summary_chars_max = 200;
constexpr std::size_t summary_value_chars_max = 60;

// An editor saves what it was given, so it gets the note as it stands.
std::string note_of(const Block& block, bool is_for_editor) {
  const std::string& text = text_member(block.data, block.note_field());
  if (is_for_editor) return text;
  return text == "Description" ? "" : shorten(trim(text), note_chars_max);  // a placeholder
}

std::string count_lines(std::string_view text) {
  return count_of(split(trim(text), '\n').size(), "line");
}

bool is_code_field(const BlockSpec* spec, const std::string& name) {
  return spec != nullptr && std::ranges::any_of(spec->fields, [&](const Field& field) {
           return field.name == name && field.schema.kind == Schema::Kind::code;
         });
}

std::string summarise_value(const Json& value, bool is_code) {
  if (!value.is_string()) return shorten(to_text(value), summary_value_chars_max);
  const auto& text = value.get_ref<const std::string&>();
  if (is_code) return "code: " + count_lines(text);
  if (text.starts_with(script_prefix))
    return "js: " + count_lines(text.substr(script_prefix.size()));
  return to_text(shorten(text, summary_value_chars_max));
}

std::string summarise(const Block& block, const BlockSpec* spec) {
  std::vector<std::string> parts;
  for (const auto& [name, value] : block.data.items()) {
    const bool is_note =
        name == "blockDescription" || (name == "notes" && block.type == block_type::sticky_note);
    if (is_note || value.is_null() || value == "") continue;
    const std::string part =
        fmt::format("{}={}", name, summarise_value(value, is_code_field(spec, name)));
    parts.insert(name == "blockName" ? parts.begin() : parts.end(), part);
  }
  return shorten(join(parts, "; "), summary_chars_max);
}

Json view_block(const Block& block, const Catalog& catalog, const ViewOptions& options) {
  Json view = {{"key", block.key}, {"type", block.type}};
  if (const std::string note = note_of(block, options.has_positions); !note.empty())
    view["note"] = note;
  if (!options.is_compact || !options.only_blocks.empty()) {
    view["data"] = block.data;
    if (block.type != block_type::sticky_note) view["data"].erase("blockDescription");
  } else if (const std::string summary = summarise(block, catalog.find(block.type));
             !summary.empty()) {
    view["summary"] = summary;
  }
  if (options.has_positions) view["position"] = {{"x", block.position.x}, {"y", block.position.y}};
  return view;
}

}  // namespace

Result<Json> view_canvas(const Canvas& canvas, const Catalog& catalog, const ViewOptions& options) {
  const std::set<std::string> wanted(options.only_blocks.begin(), options.only_blocks.end());
  for (const std::string& key : wanted) {
    if (canvas.find(key) != nullptr) continue;
    return about_field("blocks", invalid("no block \"{}\". The keys on this canvas are {}.",
                                         shorten(key, 80), join(canvas.keys(), ", ")));
  }
  const auto is_shown = [&](const std::string& key) {
    return wanted.empty() || wanted.contains(key);
  };

  Json blocks = Json::array();
  for (const Block& block : canvas.blocks) {
    if (is_shown(block.key)) blocks.push_back(view_block(block, catalog, options));
  }
  Json edges = Json::array();
  for (const Edge& edge : canvas.edges) {
    if (!is_shown(edge.from) && !is_shown(edge.to)) continue;
    if (options.has_edge_objects) {
      edges.push_back({{"from", edge.from}, {"handle", name_of(edge.handle)}, {"to", edge.to}});
    } else {
      edges.push_back(edge_text(edge, catalog.find(canvas.find(edge.from)->type)));
    }
  }
  return Json{{"blocks", std::move(blocks)}, {"edges", std::move(edges)}};
}

std::string edge_text(const Edge& edge, const BlockSpec* from) {
  if (from == nullptr || from->handles.size() < 2)
    return fmt::format("{} → {}", edge.from, edge.to);
  return fmt::format("{}.{} → {}", edge.from, name_of(edge.handle), edge.to);
}

}  // namespace easel
