#include "runtime/blocks/db/db_writing.h"
#include "runtime/engine/block_type.h"

namespace easel {
namespace {

Task<Result<Next>> execute(const Step& step, const WriteConfig& config) {
  const SqlAccess db = CO_TRY(co_await access_for(step, config.connection));
  std::string table = CO_TRY(co_await step.text(config.table));
  Filters filters = CO_TRY(co_await compute_target(step, config));
  std::string request =
      db.request([&] { return fmt::format("delete from {} where {}", table, describe(filters)); });
  const Rows rows = CO_TRY(co_await as_block(
      "delete", db.write(std::move(request),
                         prepare_delete(*db.session, std::move(table), std::move(filters)))));
  co_return Next::source(CO_TRY(affected(step, rows)));
}

}  // namespace

BlockType db_delete_block() {
  return define_block<WriteConfig>({.type = "db_delete",
                                    .name = "DB Delete",
                                    .summary = "Removes the rows that match.",
                                    .output = "{count, affected}: the removed rows",
                                    .infer = infer::affected_rows,
                                    .example = R"({"connection": "main", "tableName": "users",
           "conditions": [{"attribute": "id", "operator": "eq", "value": "js: return input.id"}]})",
                                    .connection_group = "database",
                                    .check = check_write},
                                   write_fields({WriteFields::conditions}), execute);
}

}  // namespace easel
