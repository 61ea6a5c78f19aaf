#include "worker/durable_runs.h"

#include "protocol/questions.h"

namespace easel {
namespace {

RunOrder decode_order(Json json) {
  auto journals = json["journals"].get<std::vector<std::vector<std::string>>>();
  RunOrder order{text_member(json, "id"),
                 text_member(json, "projectId"),
                 text_member(json, "snapshotId"),
                 std::ssize(journals) - 1,
                 std::move(json["start"]),
                 integer_member(json, "attempt"),
                 Milliseconds(integer_member(json, "timeUsedMs")),
                 std::move(journals.back())};
  journals.pop_back();
  order.earlier_journals = std::move(journals);
  return order;
}

}  // namespace

Task<Json> Background::run(Json order) {
  const std::string id = text_member(order, "id");
  Result<Json> report;
  try {
    report = co_await carry_out(decode_order(std::move(order)), stays_[id]);
  } catch (const std::exception& error) {
    report = fail("Internal error: {}", error.what());
  }
  stays_.erase(id);
  if (report) co_return std::move(*report);
  log::error("The run {} failed: {}", id, report.error().with_cause());
  co_return Json{{"status", "failed"},
                 {"error", report.error().message},
                 {"publicError", report.error().kind}};
}

Task<Result<Json>> Background::carry_out(RunOrder order, Stay& stay) {
  const std::shared_ptr<const Pinned> pinned =
      CO_TRY(co_await pin(order.project_id, order.snapshot_id));
  if (stay.is_cancelled || is_winding_down_) {
    co_return Json{{"status", "waiting"},
                   {"wakeAt", to_number(wall_time())},
                   {"timeUsedMs", order.time_used.count()}};
  }
  // Integrations and app config are those of the present.
  const auto library = pinned->over(*CO_TRY(published_.find_library(order.project_id)));
  stay.run = std::make_unique<DurableRun>(
      runtime_, RunSetup{.library = library, .plan = pinned->root, .timeout = pinned->timeout},
      std::move(order));
  co_return co_await stay.run->carry_out();
}

Task<Result<std::shared_ptr<const Pinned>>> Background::pin(std::string project_id,
                                                            std::string snapshot_id) {
  const Semaphore::Permit turn = co_await pinning_.acquire();
  const std::string key = project_id + snapshot_id;
  if (const auto known = pinned_.find(key); known != pinned_.end()) co_return known->second;

  Json request = {{"id", snapshot_id}};
  const Json snapshot = CO_TRY(co_await runtime_.ask(question::snapshot, std::move(request)));
  const auto pinned = std::make_shared<Pinned>(CO_TRY(Pinned::of(snapshot)));
  if (pinned_.size() >= limits::snapshots_cached_max) pinned_.clear();
  co_return pinned_[key] = pinned;
}

void Background::cancel(const std::string& run_id) {
  const auto stay = stays_.find(run_id);
  if (stay == stays_.end()) return;
  stay->second.is_cancelled = true;
  if (stay->second.run) stay->second.run->cancel();
}

void Background::wake(const std::string& run_id, const std::string& approval_id) {
  if (const auto stay = stays_.find(run_id); stay != stays_.end() && stay->second.run)
    stay->second.run->wake(approval_id);
}

void Background::wind_down() {
  is_winding_down_ = true;
  for (const auto& [id, stay] : stays_) {
    if (stay.run) stay.run->wind_down();
  }
}

}  // namespace easel
