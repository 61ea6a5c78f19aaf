#include "runtime/blocks/db/db_writing.h"
#include "runtime/engine/block_type.h"

namespace easel {
namespace {

Task<Result<Next>> execute(const Step& step, const WriteConfig& config) {
  const SqlAccess db = CO_TRY(co_await access_for(step, config.connection));
  std::string table = CO_TRY(co_await step.text(config.table));
  const Value payload = CO_TRY(co_await compute_payload(step, config));
  std::vector<Record> records(1, CO_TRY(to_record(step, config, payload)));
  std::string request = db.request([&] {
    return fmt::format("insert into {} {}{}", table, describe(records),
                       describe(config.on_conflict));
  });
  co_return Next::source(first_of(CO_TRY(co_await as_block(
      "insert",
      db.write(std::move(request), prepare_insert(*db.session, std::move(table), std::move(records),
                                                  config.on_conflict))))));
}

}  // namespace

BlockType db_insert_block() {
  return define_block<WriteConfig>({.type = "db_insert",
                                    .name = "DB Insert",
                                    .summary = "Inserts or upserts one row.",
                                    .output = "the stored row, or null if it was ignored",
                                    .infer = infer::row,
                                    .example = R"({"connection": "main", "tableName": "users",
           "data": {"source": "raw", "value": {"email": "js: return input.email"}}})",
                                    .connection_group = "database",
                                    .check = check_write},
                                   write_fields({WriteFields::data, WriteFields::on_conflict}),
                                   execute);
}

}  // namespace easel
