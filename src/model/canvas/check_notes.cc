#include <algorithm>
#include <array>
#include <map>
#include <ranges>
#include <set>
#include <tuple>

#include <re2/re2.h>

#include "base/text.h"
#include "model/canvas/checks.h"

namespace easel {
namespace {

// A shorter name could be any word of a sentence.
constexpr std::size_t distinctive_name_chars_min = 6;

std::string_view note_of(const Block& block) {
  const std::string_view text = trim(text_member(block.data, block.note_field()));
  return text == "Description" ? "" : text;  // a placeholder
}

// Each word that has the form of a key, with its first line.
std::map<std::string, int> keys_in(std::string_view note) {
  static const RE2 pattern(R"(\b(\w+_\d+|n\d+)\b)");
  std::map<std::string, int> keys;
  int number = 0;
  for (const std::string_view line : split(note, '\n')) {
    ++number;
    re2::StringPiece rest(line.data(), line.size());
    for (std::string key; RE2::FindAndConsume(&rest, pattern, &key);) keys.emplace(key, number);
  }
  return keys;
}

bool does_the_same(const Block& before, const Block& after) {
  std::array data = {before.data, after.data};
  for (Json& each : data) {
    for (const char* name : {"blockName", "blockDescription"}) each.erase(name);
  }
  return before.type == after.type && same_json(data[0], data[1]);
}

// "changed" or "rewired", by the key of each block that both canvases have.
std::map<std::string, std::string> touched_blocks(const Canvas& before, const Canvas& after) {
  using Wires = std::set<std::tuple<std::string, Handle, std::string>>;
  std::array<Wires, 2> wires;
  for (const Edge& edge : before.edges) wires[0].emplace(edge.from, edge.handle, edge.to);
  for (const Edge& edge : after.edges) wires[1].emplace(edge.from, edge.handle, edge.to);
  Wires moved;
  std::ranges::set_symmetric_difference(wires[0], wires[1], std::inserter(moved, moved.end()));
  std::set<std::string> rewired;
  for (const auto& [from, handle, to] : moved) rewired.insert({from, to});

  std::map<std::string, std::string> touched;
  for (const Block& block : after.blocks) {
    const Block* old = before.find(block.key);
    if (old == nullptr || block.type == block_type::sticky_note) continue;
    if (rewired.contains(block.key)) touched[block.key] = "rewired";
    if (old->data != block.data && !does_the_same(*old, block)) touched[block.key] = "changed";
  }
  return touched;
}

// The names of the blocks that the edit removed, where no block has taken them over.
std::set<std::string> lost_names(const Canvas& before, const Canvas& after) {
  std::set<std::string> names;
  for (const Block& block : before.blocks) {
    const std::string& name = text_member(block.data, "blockName");
    if (name.size() >= distinctive_name_chars_min && after.find(block.key) == nullptr)
      names.insert(name);
  }
  for (const Block& block : after.blocks) names.erase(text_member(block.data, "blockName"));
  return names;
}

}  // namespace

void check_notes(const Canvas& canvas, Issues& issues) {
  for (const Block& block : canvas.blocks) {
    for (const auto& [key, line] : keys_in(note_of(block))) {
      if (!canvas.has_issued(key) || canvas.find(key) != nullptr) continue;
      issues.warn({block.key, block.note_field(), static_cast<int>(line)},
                  "{}.{} line {}: the note names {}, which was removed. Rewrite the note.",
                  block.key, block.note_field(), line, key);
    }
  }
}

void remind_of_notes(const Canvas& before, const Canvas& after, Issues& issues) {
  const auto has_note = [](const Block& block) { return !note_of(block).empty(); };
  if (std::ranges::none_of(after.blocks, has_note)) return;
  const std::map<std::string, std::string> touched = touched_blocks(before, after);
  const std::set<std::string> lost = lost_names(before, after);
  for (const Block& block : after.blocks | std::views::filter(has_note)) {
    const std::string_view note = note_of(block);
    for (const std::string& name : lost) {
      if (!note.contains(name)) continue;
      issues.warn({block.key, block.note_field()},
                  "{}.{}: the note names the block {}, which was removed. Rewrite the note.",
                  block.key, block.note_field(), to_text(name));
    }
    const Block* old = before.find(block.key);
    if (old == nullptr || note_of(*old) != note) continue;
    std::map<std::string, int> subjects = block.type == block_type::sticky_note
                                              ? keys_in(note)
                                              : std::map<std::string, int>{{block.key, 1}};
    std::erase_if(subjects, [&](const auto& subject) { return !touched.contains(subject.first); });
    if (subjects.empty()) continue;
    const auto& [key, line] = *subjects.begin();
    issues.warn({block.key, block.note_field(), static_cast<int>(line)},
                "{}.{} line {}: this edit {} {}. Reread the note, and update it if it is no longer "
                "true: {}",
                block.key, block.note_field(), line, touched.at(key), key,
                to_text(shorten(note, 200)));
  }
}

}  // namespace easel
