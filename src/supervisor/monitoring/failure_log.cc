#include "supervisor/monitoring/failure_log.h"

#include "base/error_json.h"
#include "base/log.h"

namespace easel {

void FailureLog::add(Environment environment, const ReportFailure& failure) {
  if (unstored_ >= limits::runtime_logs_queued_max) return;  // the server's own log has them all
  Json detail = {{"runId", failure.run_id}};
  if (!failure.request_id.empty()) detail["requestId"] = failure.request_id;
  merge_members(detail, describe_run_error(failure.error));
  detail.erase("message");
  detail["kind"] = failure.error.kind;
  queued_.push_back({.project_id = failure.project_id,
                     .environment = std::string(name_of(environment)),
                     .type = "runtime",
                     .level = "error",
                     .resource_type = std::string(name_of(failure.kind)),
                     .resource_id = failure.item_id,
                     .message = failure.error.message,
                     .detail = std::move(detail)});
  ++unstored_;
  if (!timer_.is_set()) timer_.after(limits::runtime_logs_delay, [this] { flush(); });
}

Task<> FailureLog::until_stored() {
  flush();
  if (!writing_.empty()) co_await sessions_.until_written();
}

void FailureLog::flush() {
  if (!queued_.empty()) writing_.spawn(write(std::exchange(queued_, {})));
}

Task<> FailureLog::write(std::vector<SystemLog> batch) {
  const std::size_t count = batch.size();
  const Result<> written = co_await sessions_.write([batch = std::move(batch)](Session& session) {
    for (const SystemLog& entry : batch) session.store().logs.add(entry);
    session.store().logs.trim("runtime", limits::runtime_logs_max);
  });
  if (!written) log::error("{}", written.error().message);
  unstored_ -= count;
}

}  // namespace easel
