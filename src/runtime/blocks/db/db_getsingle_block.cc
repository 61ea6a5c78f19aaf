#include "runtime/blocks/db/db_reading.h"
#include "runtime/engine/block_type.h"

namespace easel {
namespace {

Task<Result<Next>> execute(const Step& step, const ReadConfig& config) {
  Rows rows = CO_TRY(co_await read_few(step, config, config.is_strict ? 2 : 1));
  if (rows.objects.size() > 1)
    co_return fail_because(db_failure_text("get single"),
                           "strict is set, and more than one row matches");
  co_return Next::source(first_of(std::move(rows)));
}

}  // namespace

BlockType db_getsingle_block() {
  return define_block<ReadConfig>(
      {.type = "db_getsingle",
       .name = "DB Get Single",
       .summary = "Reads the first row that matches.",
       .output = "the row, or null",
       .infer = infer::row,
       .example = R"({"connection": "main", "tableName": "users",
           "conditions": [{"attribute": "id", "operator": "eq", "value": "js: return input.id"}]})",
       .details = "A condition whose value is undefined throws, unless it is optional.",
       .connection_group = "database",
       .check = check_read},
      read_fields({columns_field(),
                   sort_field(),
                   {&ReadConfig::is_strict,
                    optional("strict", schema::boolean(), "Throw if several match.")}}),
      execute);
}

}  // namespace easel
