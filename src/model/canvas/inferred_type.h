#pragma once

#include "base/json.h"
#include "model/canvas/handle.h"

namespace easel {

// What is certain about a value before any run.
struct InferredType {
  enum class Kind {
    unknown,
    nothing,  // undefined
    no_body,  // the input of a GET
    object,   // with no fields but `names`, or else null
    list,
  };

  static InferredType object_of(const std::vector<std::string>& names);
  static InferredType list_of(InferredType item);
  // What holds of a value that may be either.
  static InferredType either(InferredType left, const InferredType& right);

  // Makes it an object.
  void add_field(std::string name, InferredType value);
  // A field, or a list's item. Null if it cannot have one of that name.
  const InferredType* find(const std::string& name) const;

  Kind kind = Kind::unknown;
  std::vector<std::string> names;
  std::vector<InferredType> parts;  // for each name, or for a list's items
  std::string source;               // where it comes from, in words
  bool is_request_body = false;
};

// What a block type is told, to say what it outputs by one handle.
struct InferenceInput {
  const Json& data;
  Handle handle;
  const InferredType& input;
  const InferredType& script;  // what the code in its `code_field` returns
  const InferredType& row;     // of its table
};

namespace infer {

InferredType same_input(const InferenceInput& given);
InferredType script_result(const InferenceInput& given);
InferredType loop_end(const InferenceInput& given);
InferredType row(const InferenceInput& given);
InferredType rows(const InferenceInput& given);
InferredType affected_rows(const InferenceInput& given);

}  // namespace infer
}  // namespace easel
