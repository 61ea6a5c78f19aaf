#pragma once

#include <set>
#include <string>
#include <vector>

#include "model/canvas/validate.h"
#include "runtime/script/compiler.h"
#include "model/schema/schema.h"
#include "supervisor/definitions/call_graph.h"

namespace easel {

struct PlacedScript {
  std::string path;
  std::string source;
  ScriptFacts facts;
};

// Validates canvases against what else their project holds.
class Checker {
 public:
  explicit Checker(Store& store) : store_(store) {}

  // The built-in types, and the project's custom blocks.
  Catalog catalog(const std::string& project_id);
  Validation validate(const Item& item, const Json& settings, const Canvas& canvas,
                      decltype(Surroundings::row_of) row_of = nullptr);
  // For a canvas that has passed before. It looks at no other canvas.
  Validation compile(Kind kind, const Canvas& canvas);
  // From a Snapshot's text to what a worker runs.
  Result<Json> compile_snapshot(const std::string& text);
  // Fails at the first that does not compile.
  Result<std::vector<PlacedScript>> scripts_in(const Shape& shape, const Json& value);
  // The `js` validators in a route's schemas.
  Result<CompiledScripts> compile_validators(const Json& settings);
  // The app config keys that the scripts inside `value` spell out.
  std::set<std::string> config_keys_in(const Shape& shape, const Json& value);

  // Of the drafts: each working copy, and the last good revision where that is another.
  CallGraph call_graph(const std::string& project_id);

 private:
  std::string refusal_of(const Item& item, const Block& block);
  std::set<std::string> variables_shared_with(const Item& item, const Json& settings,
                                              const Canvas& canvas);

  Store& store_;
  ScriptCompiler compiler_;
  // By project and then by item and revision.
  std::map<std::string, std::map<std::string, std::shared_ptr<const Outline>>> outlines_;
  std::uint64_t rollbacks_seen_ = 0;
};

}  // namespace easel
