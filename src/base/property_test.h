#pragma once

#include <rapidcheck.h>

#include <cstdlib>
#include <string>
#include <vector>

namespace easel {

// Checks the property on generated cases. The seed is fixed, and RC_PARAMS="seed=N" tries others.
template <class Property>
bool holds(Property property) {
  setenv("RC_PARAMS", "seed=20261225 max_success=100", 0);
  return rc::check(std::move(property));
}

// From 0 up to, but not including, `bound`, however small the case is meant to be.
inline int any_below(int bound) { return *rc::gen::resize(100, rc::gen::inRange(0, bound)); }

template <class T>
T any_of_these(const std::vector<T>& choices) {
  return *rc::gen::elementOf(choices);
}

// Up to `count_max` of the pieces, joined.
inline std::string any_text_of(const std::vector<std::string>& pieces, int count_max) {
  std::string text;
  for (int count = any_below(count_max + 1); count > 0; --count) text += any_of_these(pieces);
  return text;
}

}  // namespace easel
