#include "supervisor/monitoring/failure_log.h"

#include "base/log.h"

namespace easel {

void FailureLog::add(Environment environment, const Json& failure) {
  if (queued_.size() >= limits::runtime_logs_queued_max)
    return;  // the server's own log has them all
  Json detail = {{"runId", failure.at("runId")}};
  if (const std::string& id = text_member(failure, "requestId"); !id.empty())
    detail["requestId"] = id;
  merge_members(detail, failure.at("error"));
  detail.erase("message");
  detail["kind"] = failure.at("kindOfError");
  queued_.push_back({.project_id = text_member(failure, "projectId"),
                     .environment = std::string(name_of(environment)),
                     .type = "runtime",
                     .level = "error",
                     .resource_type = text_member(failure, "kind"),
                     .resource_id = text_member(failure, "id"),
                     .message = text_member(failure.at("error"), "message"),
                     .detail = std::move(detail)});
  if (!timer_.is_set()) timer_.after(limits::runtime_logs_delay, [this] { flush(); });
}

void FailureLog::flush() {
  if (queued_.empty()) return;
  try {
    Transaction transaction = store_.begin();
    for (const SystemLog& entry : std::exchange(queued_, {})) store_.logs.add(entry);
    store_.logs.trim("runtime", limits::runtime_logs_max);
    transaction.commit();
  } catch (const StoreFault& fault) {
    log::error("{}", fault.what());
  }
}

}  // namespace easel
