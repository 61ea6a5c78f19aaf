#include "supervisor/admin/metrics.h"

#include "supervisor/admin/access.h"

namespace easel {
namespace {

using Labels = std::vector<NamedText>;

Labels with(Labels labels, std::string name, std::string value) {
  labels.emplace_back(std::move(name), std::move(value));
  return labels;
}

class Page {
 public:
  void begin(std::string_view name, std::string_view type, std::string_view help) {
    name_ = name;
    text_ += fmt::format("# HELP {0} {1}\n# TYPE {0} {2}\n", name, help, type);
  }

  void add(const Labels& labels, auto value, std::string_view suffix = "") {
    std::vector<std::string> pairs;
    for (const auto& [name, text] : labels)
      pairs.push_back(fmt::format("{}=\"{}\"", name, escaped(text)));
    text_ += fmt::format("{}{}{} {}\n", name_, suffix,
                         pairs.empty() ? "" : "{" + join(pairs, ",") + "}", value);
  }

  std::string take() { return std::move(text_); }

 private:
  static std::string escaped(std::string_view text) {
    return replace_all(replace_all(replace_all(text, "\\", "\\\\"), "\"", "\\\""), "\n", "\\n");
  }

  std::string name_;
  std::string text_;
};

double in_seconds(std::int64_t microseconds) { return static_cast<double>(microseconds) / 1e6; }

// Includes live routes that have had no request, so that a route's first request shows as a rise
// from zero.
std::map<Labels, RouteTally> live_routes(Store& store, const TrafficReport& traffic) {
  const auto& totals = traffic.routes;
  std::map<Labels, RouteTally> routes;
  for (const Project& project : store.projects.all()) {
    for (const Item& route : store.items.of_project(project.id, Kind::route)) {
      const std::optional<Version> live = store.live_version(route);
      if (!live) continue;
      RouteTally& tally = routes[{{"project", project.name},
                                  {"route", route.name},
                                  {"method", live->settings->method},
                                  {"path", live->settings->path}}];
      if (totals.contains(route.id)) tally.add(totals.at(route.id));
    }
  }
  return routes;
}

void add_durations(Page& page, const Labels& route, const RouteTally& tally) {
  std::uint64_t so_far = 0;
  for (std::size_t bucket = 0; bucket < RouteTally::bucket_bounds.size(); ++bucket) {
    so_far += tally.by_duration.at(bucket);
    const double bound = in_seconds(RouteTally::bucket_bounds.at(bucket));
    page.add(with(route, "le", fmt::to_string(bound)), so_far, "_bucket");
  }
  page.add(with(route, "le", "+Inf"), tally.requests(), "_bucket");
  page.add(route, in_seconds(tally.microseconds), "_sum");
  page.add(route, tally.requests(), "_count");
}

void add_routes(Page& page, Store& store, const TrafficReport& traffic) {
  const std::map<Labels, RouteTally> routes = live_routes(store, traffic);
  page.begin("easel_route_requests_total", "counter", "Production's requests, by class of status.");
  for (const auto& [route, tally] : routes) {
    for (const int digit : {2, 3, 4, 5})
      page.add(with(route, "class", fmt::format("{}xx", digit)), tally.of_class(digit));
  }
  page.begin("easel_route_duration_seconds", "histogram", "From a whole request to its reply.");
  for (const auto& [route, tally] : routes) {
    if (tally.requests() > 0) add_durations(page, route, tally);
  }
  page.begin("easel_requests_refused_total", "counter", "Requests that reached no route.");
  auto refusals = traffic.refusals;
  for (const std::string_view reason : overload_names) refusals.emplace(reason, 0);
  for (const auto& [reason, count] : refusals) page.add({{"reason", reason}}, count);
}

void add_runs(Page& page, RunCounts counts, std::initializer_list<const char*> statuses) {
  for (const Environment environment : environments) {
    for (const char* status : statuses) {
      page.add({{"env", std::string(name_of(environment))}, {"status", status}},
               counts[{environment, status}]);
    }
  }
}

void add_background_work(Page& page, Store& store, const RunCounts& ended) {
  page.begin("easel_runs", "gauge", "Durable runs that have not ended.");
  add_runs(page, store.runs.count_unfinished_by_status(), {"queued", "running", "waiting"});
  page.begin("easel_runs_ended_total", "counter", "Durable runs that have ended.");
  add_runs(page, ended, {"succeeded", "failed", "denied", "cancelled"});
  page.begin("easel_queue_deliveries", "gauge",
             "Messages that a queue trigger has taken, and not yet acknowledged.");
  for (const Deliveries::Backlog& backlog : store.deliveries.backlogs()) {
    page.add({{"trigger", backlog.trigger_id}, {"env", backlog.environment}}, backlog.messages);
  }
  page.begin("easel_approvals_pending", "gauge", "Gates and changes that wait for a person.");
  page.add({}, store.approvals.count_pending());
}

void add_lags(Page& page, const std::vector<QueueLag>& lags) {
  page.begin("easel_queue_lag", "gauge", "Messages that a queue trigger has yet to take.");
  for (const QueueLag& lag : lags) {
    page.add({{"trigger", lag.trigger_id}, {"env", std::string(name_of(lag.environment))}},
             lag.messages);
  }
}

void add_workers(Page& page, const std::vector<PoolHealth>& pools) {
  const auto add_each = [&](std::size_t PoolHealth::* figure) {
    for (const PoolHealth& pool : pools) page.add({{"pool", pool.name}}, pool.*figure);
  };
  page.begin("easel_workers", "gauge", "Worker processes that are ready.");
  add_each(&PoolHealth::workers);
  page.begin("easel_worker_restarts_total", "counter", "Workers that died or passed a limit.");
  add_each(&PoolHealth::restarts);
  page.begin("easel_worker_memory_bytes", "gauge", "The private memory of a pool's workers.");
  add_each(&PoolHealth::memory_bytes);
}

}  // namespace

Task<HttpResponse> serve_metrics(const Services& services, Token caller) {
  if (!caller.project_id.empty()) {
    co_return error_response(403,
                             "The metrics cover all projects, and this token is limited to one.");
  }
  const std::vector<QueueLag> lags = co_await services.triggers.measure_lags();
  Result<std::string> text =
      co_await services.sessions.read([&traffic = services.traffic, ended = services.runs.ended(),
                                       pools = services.workers.health(), lags](Session& session) {
        Page page;
        page.begin("easel_build_info", "gauge", "The version that runs.");
        page.add({{"version", EASEL_VERSION}}, 1);
        add_routes(page, session.store(), traffic.totals());
        add_background_work(page, session.store(), ended);
        add_lags(page, lags);
        add_workers(page, pools);
        return page.take();
      });
  if (!text) co_return store_failure_response(text.error());

  HttpResponse response{.body = std::move(*text)};
  response.headers.add("Content-Type", "text/plain; version=0.0.4; charset=utf-8");
  co_return response;
}

}  // namespace easel
