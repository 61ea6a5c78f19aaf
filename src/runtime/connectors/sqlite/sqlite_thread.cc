#include "runtime/connectors/sqlite/sqlite_thread.h"

#include "base/limits.h"

namespace easel {
namespace {

struct RollbackOnExit {
  ~RollbackOnExit() { file.roll_back(); }

  SqliteFile& file;
};

}  // namespace

Json SqliteThread::Access::operator()(std::string sql, std::vector<Datum> values) const {
  const Result<Rows> rows = file.run({std::move(sql), std::move(values)}, abandoned);
  if (rows) return rows->parse();
  const std::string& message = rows.error().message;
  throw std::runtime_error(
      message.contains("is full")
          ? "the disk is full, or the file has reached embedded_store_bytes_max"
          : message);
}

Task<Result<Json>> SqliteThread::write(std::function<Result<Json>(const Access&)> job) {
  return run<Json>([job = std::move(job)](const Access& sql) {
    const RollbackOnExit rollback{sql.file};
    sql("BEGIN IMMEDIATE");
    Result<Json> result = job(sql);
    if (result) sql("COMMIT");
    return result;
  });
}

std::string size_limit_pragma() {
  return fmt::format("PRAGMA max_page_count = {};",
                     limits::embedded_store_bytes_max / (4 * limits::kib));
}

}  // namespace easel
