#pragma once

#include "base/json.h"
#include "model/canvas/handle.h"

namespace easel {

// What is certain about a value before any run.
struct Forecast {
  enum class Kind {
    unknown,
    nothing,  // undefined
    no_body,  // the input of a GET
    object,   // with no fields but `names`, or else null
    list,
  };

  static Forecast object_of(const std::vector<std::string>& names);
  static Forecast list_of(Forecast item);
  // What holds of a value that may be either.
  static Forecast either(Forecast left, const Forecast& right);

  // Makes it an object.
  void add_field(std::string name, Forecast value);
  // A field, or a list's item. Null if it cannot have one of that name.
  const Forecast* find(const std::string& name) const;

  Kind kind = Kind::unknown;
  std::vector<std::string> names;
  std::vector<Forecast> parts;  // for each name, or for a list's items
  std::string source;           // where it comes from, in words
  bool is_request_body = false;
};

// What a block type is told, to say what it outputs by one handle.
struct Foresight {
  const Json& data;
  Handle handle;
  const Forecast& input;
  const Forecast& script;  // what the code in its `code_field` returns
  const Forecast& row;     // of its table
};

namespace foresee {

Forecast same_input(const Foresight& sight);
Forecast script_result(const Foresight& sight);
Forecast loop_end(const Foresight& sight);
Forecast row(const Foresight& sight);
Forecast rows(const Foresight& sight);
Forecast affected_rows(const Foresight& sight);

}  // namespace foresee
}  // namespace easel
