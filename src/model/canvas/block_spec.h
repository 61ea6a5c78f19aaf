#pragma once

#include <vector>

#include "model/canvas/canvas.h"
#include "model/canvas/inferred_type.h"
#include "model/canvas/issue.h"
#include "model/schema/schema.h"

namespace easel {

struct HandleSpec {
  Handle handle;
  std::string meaning;
  // `saveAsVariable` applies on leaving here, as it always does on `source`.
  bool saves_output = false;
  bool warns_if_open = false;  // where a caller waits for the answer
};

// What `{mode: "multiple", items: [...]}` does, for a block that takes it.
enum class Multiple { unsupported, collects_outputs, passes_input };

// The canvases on which a block may sit, beyond what its handles rule out.
enum class Placement {
  anywhere,
  chains,        // it belongs to a chain, so not in a flow
  requests,      // it reads the request or changes the reply, so not in a flow either
  durable_runs,  // it waits for a person, an agent or a long time, so not on a route
  flows,
};

// How a block runs others inside it. Recovery and `resume` go by this.
enum class Nesting {
  none,
  rounds,       // one for each item or number
  call,         // the chain of a custom block
  tries,        // each in place of the one before
  branches,     // side by side
  transaction,  // all or nothing, so an unfinished one starts again
};

struct BlockSpec;
struct ValidationContext;

// A block whose data fits its schema, for the checks that a schema cannot make.
struct BlockCheck {
  // The field's value, or its default, or null.
  const Json& operator[](std::string_view field) const;
  bool is_on(std::string_view field) const { return (*this)[field] == true; }
  // "<key>.<path> has no effect <when>."
  void warn_of_no_effect(std::string_view path, std::string_view when) const;
  // The same for each of these fields in which someone has chosen a value.
  void warn_if_chosen(std::initializer_list<const char*> fields, std::string_view when) const;

  const Canvas& canvas;
  const Block& block;
  const BlockSpec& spec;
  const ValidationContext& context;
  Issues& issues;
};

// All that is known of a block type without running it. Validation, get_block_schemas and the
// reference page derive from this.
struct BlockSpec {
  std::string type;
  std::string name;
  std::string summary;
  std::vector<HandleSpec> handles = {{Handle::source, "The next block."}};
  std::string output;
  // What the checker may take that output to be. Null where nothing is certain.
  InferredType (*infer)(const InferenceInput&) = nullptr;
  // Some of its scripts get another `input` than the block's own.
  bool rebinds_input = false;
  // It reaches beyond the run, other than through a connection or as the server's user.
  bool calls_outside = false;
  std::string example = "{}";  // valid data
  std::string details;
  std::string code_field;      // what edit_code changes by default
  std::string variable_field;  // names the run variable that the block sets
  Multiple multiple = Multiple::unsupported;
  std::string connection_group;  // of the integration that its field `connection` names
  std::string own_name;          // what only this block's code can use, such as dbQuery
  Placement placement = Placement::anywhere;
  Nesting nesting = Nesting::none;
  // In a flow it runs alone, and `resume` asks again after any change before it.
  bool asks_a_person = false;
  // True if a block with this data acts as the server's user. May be null.
  bool (*uses_host)(const Json& data) = nullptr;
  void (*check)(const BlockCheck&) = nullptr;

  std::vector<Field> fields;
  bool takes_any_field = false;  // as a parameter
  Json params;                   // a custom block's inputParams

  const HandleSpec* find_handle(Handle handle) const;
  // True if `saveAsVariable` applies when a run leaves by this handle.
  bool saves_through(Handle handle) const;
  // True if it has several ways out.
  bool branches() const {
    return handles.size() > 1 || find_handle(Handle::switch_case) != nullptr;
  }
  // Why it may not sit on such a canvas, or "".
  std::string refusal_on(Kind kind) const;
  bool is_multiple(const Json& data) const;
  // The schema that this data must fit, with the fields that every block takes.
  Schema schema_for(const Json& data) const;
};

inline bool always(const Json& /*data*/) { return true; }

// blockName, blockDescription, saveAsVariable, repeatable and continueOnError.
const std::vector<Field>& common_fields();

// The name under which a block's output is saved, or "".
std::string saved_as(const Json& data);

}  // namespace easel
