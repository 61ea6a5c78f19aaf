#pragma once

#include <unordered_set>

#include "runtime/connectors/datum.h"

namespace easel {

// What a caller has sent in a body beside the fields that the route's schema declares. Scripts copy
// and spread a body freely, so such a field is known again by its name and its value.
class UndeclaredFields {
 public:
  void add_declared(std::string_view name, const Json& value);
  void add_undeclared(std::string_view name, const Json& value);
  // One inside an undeclared field. It does not count where a declared one is just like it.
  void add_nested(std::string_view name, const Json& value);

  bool contains(std::string_view name, const Datum& value) const;

 private:
  std::unordered_set<std::string> declared_;
  std::unordered_set<std::string> undeclared_;
  std::unordered_set<std::string> nested_;
};

}  // namespace easel
