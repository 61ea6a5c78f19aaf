#include "base/fuzzing_test.h"
#include "base/text.h"
#include "model/canvas/edit.h"
#include "model/canvas/graph.h"
#include "model/canvas/ops.h"
#include "model/canvas/validate.h"
#include "model/schema/check.h"
#include "runtime/blocks/registry.h"

namespace easel {
namespace {

void check_edited(const Canvas& canvas, const Catalog& catalog) {
  const std::vector<std::string> keys = canvas.keys();
  require(std::set(keys.begin(), keys.end()).size() == keys.size(), "no two blocks share a key");
  require(Graph(canvas).find_cycle().empty(), "no edit makes a cycle");
  require(Canvas::from_json(canvas.json()).json() == canvas.json(), "a canvas is stored whole");
  // Scripts have a parser of their own, which is not Easel's.
  const auto take_any_script = [](const std::string&, std::span<const Import>) {
    return ScriptFacts();
  };
  validate(canvas, {canvas.kind, catalog, take_any_script});
}

}  // namespace

// Each line is an op, and one that is refused spoils no other.
void fuzz(std::string_view input) {
  static const Catalog catalog = built_in_catalog();
  static const Schema schema = ops_schema();
  for (const Kind kind : {Kind::route, Kind::flow}) {
    Canvas canvas = Canvas::starter(kind);
    for (const std::string_view line : split(input, '\n')) {
      Json ops = Json::array({parse_json(line).value_or(Json())});
      coerce(schema, ops);
      if (!check(schema, ops).empty()) continue;
      Result<Edit> edit = apply_ops(canvas, ops, catalog, [](const auto&) { return std::nullopt; });
      if (edit) canvas = std::move(edit->canvas);
    }
    check_edited(canvas, catalog);
  }
}

}  // namespace easel
