#pragma once

#include <map>
#include <optional>
#include <vector>

#include "base/json.h"
#include "base/members.h"
#include "model/canvas/handle.h"
#include "model/canvas/kind.h"

namespace easel {

// The block types that graph rules speak of.
namespace block_type {
inline constexpr std::string_view entrypoint = "entrypoint";
inline constexpr std::string_view error_handler = "error_handler";
inline constexpr std::string_view response = "response";
inline constexpr std::string_view sticky_note = "sticky_note";
inline constexpr std::string_view pipeline = "pipeline";
inline constexpr std::string_view trigger_workflow = "trigger_workflow";
inline constexpr std::string_view custom_prefix = "user_defined.project.";
}  // namespace block_type

struct Position {
  double x = 0;
  double y = 0;

  EASEL_MEMBERS(x, y)
};

// `json` has the numbers `x` and `y`.
Position read_position(const Json& json);

struct Block {
  // The entrypoint and the error handler: a canvas has one of each, and no edge enters them.
  bool is_start() const {
    return type == block_type::entrypoint || type == block_type::error_handler;
  }
  bool is_custom() const { return type.starts_with(block_type::custom_prefix); }

  // The id or the name of the flow that a pipeline block runs, or "".
  std::string inlined_flow() const {
    return type == block_type::pipeline ? text_member(data, "pipeline_id") : "";
  }

  // The field that holds its note.
  const char* note_field() const {
    return type == block_type::sticky_note ? "notes" : "blockDescription";
  }

  std::string key;
  std::string type;
  Json data = Json::object();
  Position position;

  EASEL_MEMBERS(key, type, data, position)
};

struct Edge {
  bool operator==(const Edge&) const = default;

  std::string from;
  Handle handle = Handle::source;
  std::string to;

  EASEL_MEMBERS(from, handle, to)
};

// A graph of blocks. Edits keep it free of cycles, with every edge between blocks that it has.
struct Canvas {
  // The form in which a canvas is stored.
  static Canvas from_json(const Json& json);
  Json json() const;

  // What a new item starts with.
  static Canvas starter(Kind kind);

  Block* find(std::string_view key);
  const Block* find(std::string_view key) const;
  std::vector<std::string> keys() const;
  // For an error message: the few keys that are most like `text`, with commas between them.
  std::string keys_like(std::string_view text) const;
  // Where the edges from one handle go, in the order they were made.
  std::vector<std::string> targets(std::string_view from, Handle handle) const;

  // Adds a block under a key that this canvas has never used.
  Block& add(std::string type, Json data);
  // True for the key of a present or a removed block.
  bool has_issued(std::string_view key) const;
  // Keeps this canvas from issuing a key that it was given, or any that `other` has issued.
  void reserve_key(std::string_view key);
  void reserve_keys_of(const Canvas& other);

  Kind kind = Kind::route;
  std::vector<Block> blocks;
  std::vector<Edge> edges;
  std::map<std::string, int, std::less<>> last_numbers;  // by the stem of a key

  EASEL_MEMBERS(kind, blocks, edges, last_numbers)
};

inline constexpr int key_number_max = 1'000'000'000;

// "response" for the type `response`, and "custom_send_mail" for a custom block.
std::string key_stem(std::string_view type);
// The stem and the number of text that has the form of a key.
std::optional<std::pair<std::string_view, int>> split_key(std::string_view key);

}  // namespace easel
