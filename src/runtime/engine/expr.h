#pragma once

#include <variant>
#include <vector>

#include "model/canvas/template.h"
#include "runtime/script/realm.h"

namespace easel {

// A field's value, parsed when the plan was built. Step::value() computes it. One that the data
// leaves out is `undefined`.
struct Expr {
  // An object or a list as JSON text, so that each run gets a copy that it may change.
  struct Template {
    std::string json;
  };
  struct Param {
    std::string name;
  };
  // A flow's text with `{{ }}` in it.
  using Text = std::vector<TemplatePart>;
  using List = std::vector<Expr>;
  struct Object {
    std::vector<std::string> names;
    List values;
  };

  bool is_script() const { return std::holds_alternative<Script>(content); }
  // The value, if it is a primitive that is known before the run.
  const Value* constant() const { return std::get_if<Value>(&content); }
  bool is_unset() const { return constant() != nullptr && constant()->is_undefined(); }

  std::variant<Value, Template, Param, Script, List, Object, Text> content;
};

}  // namespace easel
