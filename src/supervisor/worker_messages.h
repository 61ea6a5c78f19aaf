#pragma once

#include "protocol/to_supervisor.h"
#include "supervisor/cluster/node.h"
#include "supervisor/telegram/bot.h"
#include "supervisor/tools/services.h"

namespace easel {

// Hands each message from a worker to the service that answers it.
struct WorkerMessages {
  auto handle(ReadSnapshot request) const {
    return services.runs.read_snapshot(std::move(request));
  }
  auto handle(AppendJournal request) const {
    return services.runs.dispatcher().append_journal(std::move(request));
  }
  auto handle(OpenGate request) const { return services.runs.open_gate(std::move(request)); }
  auto handle(ReadRun request) const { return services.runs.read_run(std::move(request)); }
  auto handle(OpenWait request) const { return services.runs.open_wait(std::move(request)); }
  auto handle(AwaitRun request) const { return services.runs.await_run(std::move(request)); }
  auto handle(SendEvent request) const {
    return services.runs.send_event(environment, std::move(request));
  }
  auto handle(StartRun request) const {
    return services.runs.start_run(environment, std::move(request));
  }
  auto handle(CancelLaterRun request) const {
    return services.runs.cancel_later_run(environment, std::move(request));
  }
  auto handle(StopRuns request) const {
    return services.runs.stop_runs(environment, std::move(request));
  }
  auto handle(SettleMessages request) const { return services.triggers.settle(std::move(request)); }
  auto handle(ReadLag request) const { return services.triggers.read_lag(std::move(request)); }
  auto handle(SendTelegram request) const { return telegram.send(std::move(request.text)); }
  void handle(const ReportFailure& report) const {
    services.failures.add(environment, report);
    if (report.kind == Kind::route) services.triggers.note_route_failure(environment, report);
  }

  void handle(ReportRecordings report) const {
    for (RecordedRequest& request : report.requests)
      services.recordings.add(environment, std::move(request));
  }

  void handle(const ReportTraffic& report) const {
    services.traffic.add(report.traffic);
    if (node) node->share(report.traffic);
  }

  Environment environment;  // of the worker
  const Services& services;
  TelegramBot& telegram;
  std::optional<ClusterNode>& node;
};

}  // namespace easel
