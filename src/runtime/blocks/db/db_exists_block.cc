#include "runtime/blocks/db/db_reading.h"
#include "runtime/engine/block_type.h"

namespace easel {
namespace {

Task<Result<Next>> execute(const Step& step, const ReadConfig& config) {
  Value row = first_of(CO_TRY(co_await read_few(step, config, 1)));
  if (row.is_object()) co_return Next::through(Handle::success, std::move(row));
  co_return Next{.output = step.input, .handle = Handle::failure, .saved = row};
}

InferredType infer_output(const InferenceInput& given) {
  return given.handle == Handle::success ? given.row : given.input;
}

}  // namespace

BlockType db_exists_block() {
  return define_block<ReadConfig>(
      {.type = "db_exists",
       .name = "DB Exists",
       .summary = "Branches on whether a row matches.",
       .handles = {{.handle = Handle::success,
                    .meaning = "One does.",
                    .saves_output = true,
                    .warns_if_open = true},
                   {.handle = Handle::failure,
                    .meaning = "None does. saveAsVariable keeps null.",
                    .saves_output = true,
                    .warns_if_open = true}},
       .output = "on success the row, on failure its input",
       .infer = infer_output,
       .example = R"({"connection": "main", "tableName": "users",
           "conditions": [{"attribute": "email", "operator": "eq", "value": "js: return input.email"}]})",
       .details = "A condition whose value is undefined throws, unless it is optional.",
       .connection_group = "database",
       .check = check_read},
      read_fields({columns_field()}), execute);
}

}  // namespace easel
