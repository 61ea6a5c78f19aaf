#pragma once

// What the supervisor and a worker say to each other. Both are the same binary, so no message has
// to stay the same from one release to the next.

#include "base/environment.h"
#include "base/limits.h"
#include "base/log.h"
#include "model/canvas/validate.h"
#include "protocol/host_settings.h"
#include "base/net/http_server.h"

namespace easel {

// The descriptors that a worker starts with.
namespace worker_descriptor {
inline constexpr int channel = 3;
inline constexpr int pulse = 4;     // a Pulse, to be mapped
inline constexpr int listener = 5;  // only where it serves the routes port
}  // namespace worker_descriptor

namespace message {
// To a worker.
inline constexpr const char* start = "start";      // {settings, publication}
inline constexpr const char* publish = "publish";  // a Publication
inline constexpr const char* request = "request";  // a DevRequest; the answer is a DevReply
inline constexpr const char* errand = "errand";    // see errands.h; gives an encoded answer
inline constexpr const char* queue = "queue";      // see queue_errands.h; gives an encoded answer
inline constexpr const char* suite = "suite";      // see trials.h; gives an encoded answer
inline constexpr const char* trial = "trial";      // the same, for a route that is not saved
inline constexpr const char* run = "run";          // a run's order; the answer is its report
inline constexpr const char* cancel = "cancel";    // {runId}
inline constexpr const char* wake = "wake";        // {runId, approvalId}
inline constexpr const char* drain = "drain";      // finish what is in flight, then exit
// From a worker, beside those of protocol/questions.h, which get an encoded answer.
// A failure is {projectId, kind, id, runId, requestId, error}.
inline constexpr const char* failure = "failure";
inline constexpr const char* recording = "recording";  // a list; see RouteOutcome
inline constexpr const char* traffic = "traffic";      // a TrafficReport
}  // namespace message

struct WorkerSettings {
  std::string name;  // in the log
  Environment environment = Environment::development;
  bool serves_routes_port = false;
  Limits limits;
  PortSettings port;
  log::Settings log;
  MachineSettings machine;
};

// One canvas as a worker needs it.
struct Unit {
  std::string project_id;
  Kind kind = Kind::route;
  std::string name;
  Json settings;
  Canvas canvas;
  CompiledScripts scripts;
  CompiledScripts validators;  // of a route's schemas, which see none of the canvas's imports
  Json recorded_as;            // see Route
  RowFields row_fields;
};

// A change to what an environment runs. A project is `{subdomain, config, integrations, secrets}`,
// where a key of `config` has `{value}` or `{error}`, and an integration is `{id, name, group,
// variant, schemaGeneration}` with `settings` or `error`.
struct Publication {
  Json units = Json::object();     // each an encoded Unit by its id, or null for one that goes
  Json projects = Json::object();  // always all of them, by id
};

// A request to a development route.
struct DevRequest {
  HttpRequest http;
  std::vector<std::string> project_ids;  // where to look for the route, in order
  std::string route_id;                  // or else this very route, with these parameters
  std::vector<NamedText> params;
  bool wants_trace = false;
  // Those that reach a host block which the caller may not use.
  std::vector<std::string> closed_route_ids;
};

struct DevReply {
  HttpResponse http;
  Json debug = Json::object();  // runId, error, trace and logs, as call_route shows them
  Json recording;
};

Json encode(const WorkerSettings& settings);
Json encode(const Unit& unit);
Json encode(Publication publication);
Json encode(DevRequest request);
Json encode(DevReply reply);
// `{block?, message, detail?, stack?}`
Json encode(const Error& error);

Json encode_answer(Result<Json> answer);
Result<Json> decode_answer(Json json);

WorkerSettings decode_worker_settings(const Json& json);
Unit decode_unit(const Json& json);
Publication decode_publication(Json json);
DevRequest decode_dev_request(const Json& json);
DevReply decode_dev_reply(const Json& json);

}  // namespace easel
