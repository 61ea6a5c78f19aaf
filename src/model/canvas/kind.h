#pragma once

#include <array>
#include <string_view>
#include <utility>

namespace easel {

// A middleware is a list of custom blocks. It has versions like the others, but no canvas.
enum class Kind { route, workflow, custom_block, flow, middleware };
inline constexpr std::array<std::string_view, 5> kind_names = {"route", "workflow", "custom_block",
                                                               "flow", "middleware"};

inline const auto& names_of(Kind /*any*/) { return kind_names; }
inline std::string_view name_of(Kind kind) { return kind_names.at(std::to_underlying(kind)); }

// What differs between the kinds of canvas. Edits and checks ask this, and never the kind itself.
struct KindRules {
  std::string_view title;  // as a sentence starts: "Custom block"
  // A caller waits, so a new canvas has a response block, and a path that ends open draws a
  // warning.
  bool answers_a_caller = false;
  // Its blocks may read `params` and write `param:name`.
  bool has_params = false;
  // Edges give only an order, and fan out. There is no entrypoint, and text takes `{{ }}`.
  bool is_dag = false;
  // It is started as a journaled run, and never called.
  bool is_durable = false;
  bool has_canvas = true;
};

inline const KindRules& rules_of(Kind kind) {
  static constexpr std::array<KindRules, kind_names.size()> rules = {{
      {.title = "Route", .answers_a_caller = true},
      {.title = "Workflow", .is_durable = true},
      {.title = "Custom block", .has_params = true},
      {.title = "Flow", .is_dag = true, .is_durable = true},
      {.title = "Middleware", .has_canvas = false},
  }};
  return rules.at(std::to_underlying(kind));
}

}  // namespace easel
