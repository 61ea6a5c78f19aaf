#include "runtime/blocks/db/db_writing.h"
#include "runtime/engine/block_type.h"
#include "runtime/engine/run.h"

namespace easel {
namespace {

Task<Result<Next>> execute(const Step& step, const WriteConfig& config) {
  const SqlAccess db = CO_TRY(co_await access_for(step, config.connection));
  std::string table = CO_TRY(co_await step.text(config.table));
  const Value payload = CO_TRY(co_await compute_payload(step, config));
  if (!step.realm().is_array(payload))
    co_return fail("a bulk insert needs an array of rows, but got {}", payload.type_name());
  const std::vector<Value> items = CO_TRY(step.realm().items(payload));
  std::vector<Record> records;
  records.reserve(items.size());
  for (const Value& item : items) {
    if (step.run.has_used_its_turn()) CO_TRY(co_await step.run.wait_for_turn());
    records.push_back(CO_TRY(to_record(step, config, item)));
  }
  std::string request = db.request([&] {
    return fmt::format("insert into {} {}{}", table, describe(records),
                       describe(config.on_conflict));
  });
  co_return Next::source(list_of(CO_TRY(co_await as_block(
      "insert bulk",
      db.write(std::move(request), prepare_insert(*db.session, std::move(table), std::move(records),
                                                  config.on_conflict))))));
}

}  // namespace

BlockType db_insertbulk_block() {
  auto fields = write_fields({WriteFields::data, WriteFields::on_conflict});
  fields.emplace_back(optional("useTransaction", schema::boolean()).hidden());
  return define_block<WriteConfig>(
      {.type = "db_insertbulk",
       .name = "DB Insert Bulk",
       .summary = "Inserts or upserts a list of rows, all or none.",
       .output = "the stored rows, without those that were ignored",
       .infer = infer::rows,
       .example = R"({"connection": "main", "tableName": "users", "useParam": true})",
       .connection_group = "database",
       .check = check_write},
      std::move(fields), execute);
}

}  // namespace easel
