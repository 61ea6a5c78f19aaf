#pragma once

#include "runtime/engine/expr.h"
#include "runtime/engine/plan.h"

namespace easel {

// A piece of a block's data, known to fit its schema, while the plan is being built. The overloads
// of read() turn it into the members of a block's Config. A block may add its own.
struct Source {
  struct Place {
    const Node& node;
    const CompiledScripts& scripts;
    const KindRules& rules;
  };

  // The value that an object gives the field, or else its default. Nothing if there is neither.
  std::optional<Source> member(std::string_view name) const;
  std::vector<Source> items() const;
  // The key and the value of each entry of a map.
  void for_each_entry(
      const std::function<void(const Source& key, const Source& value)>& visit) const;
  // The schema, with `named` and `either` narrowed down to what this value is.
  const Schema& exact_schema() const;

  // Leaves `into` alone if the field is absent.
  template <class T>
  void read_member(std::string_view name, T& into) const {
    if (const auto source = member(name)) read(*source, into);
  }

  const Schema& schema;
  const Json& value;
  const Place& place;
  std::string_view field;  // the block's own field in which this lies
};

// The blocks behind a handle with several edges, in the order of a list of keys. Those that the
// list leaves out follow.
struct Branches {
  std::vector<const Node*> nodes;
};

void read(const Source& source, bool& into);
void read(const Source& source, std::int64_t& into);
void read(const Source& source, std::string& into);
void read(const Source& source, Json& into);
// A blank script stays unset.
void read(const Source& source, Expr& into);
void read(const Source& source, Branches& into);
// Null unless the key names one of the block's branches.
void read(const Source& source, const Node*& into);
std::size_t choice_index(const Source& source);
// For code that is a part of the source's text.
Expr read_script(const Source& source, std::string_view code);

// The enumerators are in the order of the schema's choices.
template <class Enum>
  requires std::is_enum_v<Enum>
void read(const Source& source, Enum& into) {
  into = static_cast<Enum>(choice_index(source));
}

template <class T>
void read(const Source& source, std::optional<T>& into) {
  read(source, into.emplace());
}

template <class T>
void read(const Source& source, std::vector<T>& into) {
  for (const Source& item : source.items()) read(item, into.emplace_back());
}

template <class Key, class T>
void read(const Source& source, std::vector<std::pair<Key, T>>& into) {
  source.for_each_entry([&](const Source& key, const Source& value) {
    read(key, into.emplace_back().first);
    read(value, into.back().second);
  });
}

}  // namespace easel
