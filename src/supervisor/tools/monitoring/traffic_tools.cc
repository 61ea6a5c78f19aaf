#include "supervisor/tools/monitoring/traffic.h"
#include "supervisor/tools/result_schemas.h"

namespace easel {
namespace {

Schema figures_schema() {
  return schema::titled("Figures", schema::object({
                                       required("requests", schema::integer()),
                                       required("clientErrors", schema::integer()),
                                       required("serverErrors", schema::integer()),
                                       required("p50Ms", schema::number()),
                                       required("p99Ms", schema::number()),
                                   }));
}

Schema route_schema() {
  return schema::titled(
      "RouteTraffic",
      schema::extended(
          figures_schema(),
          {
              required("id", schema::text()),
              required("name", schema::text()),
              required("method", schema::text()),
              required("path", schema::text()),
              optional("requestsPerStep", schema::list(schema::integer()), "Without routeId."),
              optional("points",
                       schema::list(schema::titled(
                           "TrafficPoint",
                           schema::extended(figures_schema(), {required("at", schema::text())}))),
                       "With routeId."),
          }));
}

Schema traffic_schema() {
  return schema::titled(
      "Traffic",
      schema::object({required("stepSeconds", schema::integer()), required("from", schema::text()),
                      required("routes", schema::list(route_schema()))}));
}

}  // namespace

std::vector<Tool> traffic_tools() {
  return {{.name = "get_route_traffic",
           .description = "Production's requests, errors and latency by route, busiest first.",
           .arguments = {project_argument(),
                         optional("routeId", schema::text(), "Only this route, minute by minute."),
                         optional("minutes",
                                  schema::integer().between(
                                      1, std::chrono::minutes(limits::traffic_age_max).count()))
                             .defaults_to(60)},
           .result = traffic_schema(),
           .run_async = get_route_traffic}};
}

}  // namespace easel
