#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

namespace easel {

struct Import {
  std::string local;  // empty for an import that binds nothing
  std::string module;
  std::string imported;  // "default", "*" or a name
};

// What the compiler learns from one script. prelude/src/compiler has the details.
struct ScriptFacts {
  struct Mention {
    std::string text;
    int line;
  };
  // As in `input.user.name`.
  struct FieldRead {
    std::vector<std::string> path;  // empty where the value is used whole
    // For the root, and then for each name: the script allows for its being absent.
    std::vector<bool> is_tested;
    int line;
    bool is_conditional;
  };
  enum class Returns { anything, nothing, input, fields };
  static constexpr std::array<std::string_view, 4> returns_names = {"anything", "nothing", "input",
                                                                    "fields"};

  std::string code;  // what a worker evaluates
  std::vector<Import> imports;
  std::vector<Mention> unknown_reads;    // of names that only another block could define
  std::vector<std::string> known_names;  // what those may have been meant as
  std::vector<std::string> writes;       // run variables
  std::vector<std::string> config_keys;  // those that it gives getConfig as literals
  bool returns_value = false;

  std::vector<FieldRead> input_reads;
  std::vector<FieldRead> output_reads;  // of `outputs`
  std::vector<Mention> route_params;    // the literals that it gives getRouteParam
  std::vector<Mention> queries;         // and dbQuery
  std::vector<Mention> skips;  // each call of a hook's t.skip, with the handle it spells out
  Returns returns = Returns::anything;
  std::vector<std::string> returned_fields;
  int last_line = 1;
  bool changes_objects = false;
  bool makes_requests = false;
};

}  // namespace easel
