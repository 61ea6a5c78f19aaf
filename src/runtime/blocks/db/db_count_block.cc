#include "runtime/blocks/db/db_reading.h"
#include "runtime/engine/block_type.h"

namespace easel {
namespace {

Task<Result<Next>> execute(const Step& step, const ReadConfig& config) {
  const SqlAccess db = CO_TRY(co_await access_for(step, config.connection));
  Selection selection = CO_TRY(co_await compute_selection(step, config));
  std::string request = db.request([&] { return "count " + describe(selection); });
  const std::int64_t count = CO_TRY(co_await as_block(
      "count", db.read(std::move(request), count_rows(*db.session, std::move(selection)))));
  co_return Next::source(Value::number(static_cast<double>(count)));
}

}  // namespace

BlockType db_count_block() {
  return define_block<ReadConfig>({.type = "db_count",
                                   .name = "DB Count",
                                   .summary = "Counts the rows that match.",
                                   .output = "a number",
                                   .example = R"({"connection": "main", "tableName": "users"})",
                                   .connection_group = "database",
                                   .check = check_read},
                                  read_fields({}), execute);
}

}  // namespace easel
