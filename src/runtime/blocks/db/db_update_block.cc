#include "runtime/blocks/db/db_writing.h"
#include "runtime/engine/block_type.h"

namespace easel {
namespace {

Task<Result<Next>> execute(const Step& step, const WriteConfig& config) {
  const SqlAccess db = CO_TRY(co_await access_for(step, config.connection));
  std::string table = CO_TRY(co_await step.text(config.table));
  Filters filters = CO_TRY(co_await compute_target(step, config));
  const Value payload = CO_TRY(co_await compute_payload(step, config));
  Record changes = CO_TRY(to_record(step, config, payload));
  std::string request = db.request([&] {
    return fmt::format("update {} set {} where {}", table, describe(std::span(&changes, 1)),
                       describe(filters));
  });
  const Rows rows = CO_TRY(co_await as_block(
      "update",
      db.write(std::move(request), prepare_update(*db.session, std::move(table), std::move(filters),
                                                  std::move(changes)))));
  co_return Next::source(CO_TRY(affected(step, rows)));
}

}  // namespace

BlockType db_update_block() {
  return define_block<WriteConfig>(
      {.type = "db_update",
       .name = "DB Update",
       .summary = "Changes the rows that match.",
       .output = "{count, affected}: the rows that really changed, with their new values",
       .infer = infer::affected_rows,
       .example = R"({"connection": "main", "tableName": "users",
           "conditions": [{"attribute": "id", "operator": "eq", "value": "js: return input.id"}],
           "data": {"source": "raw", "value": {"visits": {"op": "inc", "value": 1}}}})",
       .connection_group = "database",
       .check = check_write},
      write_fields({WriteFields::conditions, WriteFields::data}), execute);
}

}  // namespace easel
