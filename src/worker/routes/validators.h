#pragma once

#include <map>

#include "model/canvas/validate.h"
#include "model/routes/route_schema.h"
#include "runtime/engine/expr.h"

namespace easel {

// The scripts of a route's `js` schemas. Each is loaded into the engine at its first use, and kept.
class Validators {
 public:
  explicit Validators(CompiledScripts scripts) : scripts_(std::move(scripts)) {}

  // `schema` must outlive this.
  const Expr& of(const RouteSchema& schema) const {
    const auto [entry, is_new] = loaded_.try_emplace(&schema);
    if (const std::string* code = is_new ? find_compiled(scripts_, schema.validator) : nullptr)
      entry->second = {Script{*code, "validator." + schema.key}};
    return entry->second;
  }

 private:
  CompiledScripts scripts_;
  mutable std::map<const RouteSchema*, Expr> loaded_;
};

}  // namespace easel
