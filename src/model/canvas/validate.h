#pragma once

#include <functional>
#include <set>
#include <span>

#include "base/script_facts.h"
#include "model/canvas/catalog.h"

namespace easel {

struct IntegrationKind {
  std::string group;
  std::string variant;
};

// What validation needs from outside the canvas.
struct ValidationContext {
  Kind kind;
  const Catalog& catalog;
  std::function<Result<ScriptFacts>(const std::string& source, std::span<const Import>)> compile;
  // The parameters that a custom block declares.
  std::vector<std::string> params;
  // True if a canvas that can share a run with this one sets the variable. May be empty.
  std::function<bool(const std::string& variable)> is_set_elsewhere;
  // The integration with this name or id. Its members are blank if there is none. May be empty.
  std::function<IntegrationKind(const std::string& connection)> integration_of;
  // Why other canvases or the server's settings rule the block out, or "". May be empty.
  std::function<std::string(const Block& block)> refusal_of;
  // What the entrypoint gives.
  InferredType start;
  // The parameters of a route's path.
  std::optional<std::vector<std::string>> path_params;
  // A row of the block's table, as the development database has it. May be empty.
  std::function<InferredType(const Block& block)> row_of;
  // It is a flow that cuts long texts and long waits.
  bool clips = false;
};

// A script's compiled code, by its source.
using CompiledScripts = std::map<std::string, std::string>;

// `source` may start with `js:`. Null if it was not compiled, as a blank one is not.
const std::string* find_compiled(const CompiledScripts& scripts, std::string_view source);

// By the key of a block that stores a row: its fields, where a script spells out all of them.
using RowFields = std::map<std::string, std::set<std::string>>;

struct Validation {
  Issues issues;  // with no error among them, the canvas can run
  CompiledScripts scripts;
  // Those that the canvas sets, and "outputs.<name>" for each output that it saves.
  std::set<std::string> variables;
  RowFields row_fields;
};

Validation validate(const Canvas& canvas, const ValidationContext& context);

// Warns of each note that an edit may have made untrue.
void remind_of_notes(const Canvas& before, const Canvas& after, Issues& issues);

}  // namespace easel
