#include "protocol/protocol.h"

namespace easel {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Limits, script_cpu_ms, worker_memory_mb, body_mb, history_mb,
                                   history_days)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RegisteredAction, label, command)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(HttpSettings, ca_file, proxy, no_proxy, http2)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(MachineSettings, claude, codex, home, workroot, write_root,
                                   data_folder, fetch_allow, kb_folders, actions, environment,
                                   encodings, http)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TlsFiles, certificate, key)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PortSettings, body_bytes_max, held_bytes_max, trusted_proxies,
                                   tls, spill_folder)
namespace log {
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Settings, least, format)
}
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(WorkerSettings, name, environment, serves_routes_port, limits,
                                   port, log, machine)

namespace {

Headers decode_headers(const Json& json) {
  return Headers(json.at("headers").get<std::vector<NamedText>>());
}

// A list of pairs, which the library would otherwise take for an object.
Json encode_pairs(const std::vector<NamedText>& pairs) {
  Json list = Json::array();
  for (const auto& [name, value] : pairs) list.push_back(Json::array({name, value}));
  return list;
}

}  // namespace

Json encode(const WorkerSettings& settings) { return nlohmann::json(settings); }

WorkerSettings decode_worker_settings(const Json& json) {
  return nlohmann::json(json).get<WorkerSettings>();
}

Json encode(const Unit& unit) {
  return {{"projectId", unit.project_id},
          {"kind", unit.kind},
          {"name", unit.name},
          {"settings", unit.settings},
          {"canvas", encode(unit.canvas)},
          {"scripts", unit.scripts},
          {"validators", unit.validators},
          {"recordedAs", unit.recorded_as},
          {"rowFields", unit.row_fields}};
}

Unit decode_unit(const Json& json) {
  return {text_member(json, "projectId"),
          json.at("kind").get<Kind>(),
          text_member(json, "name"),
          json.at("settings"),
          decode_canvas(json.at("canvas")),
          json.at("scripts").get<CompiledScripts>(),
          json.at("validators").get<CompiledScripts>(),
          json.at("recordedAs"),
          json.at("rowFields").get<RowFields>()};
}

Json encode(Publication publication) {
  return {{"units", std::move(publication.units)}, {"projects", std::move(publication.projects)}};
}

Publication decode_publication(Json json) {
  return {std::move(json["units"]), std::move(json["projects"])};
}

Json encode(DevRequest request) {
  return {{"method", request.http.method},
          {"target", request.http.target},
          {"headers", encode_pairs(request.http.headers.entries())},
          {"body", std::move(request.http.body)},
          {"projectIds", request.project_ids},
          {"routeId", request.route_id},
          {"params", encode_pairs(request.params)},
          {"wantsTrace", request.wants_trace},
          {"closedRouteIds", request.closed_route_ids}};
}

DevRequest decode_dev_request(const Json& json) {
  return {{text_member(json, "method"), text_member(json, "target"), decode_headers(json),
           text_member(json, "body")},
          json.at("projectIds").get<std::vector<std::string>>(),
          text_member(json, "routeId"),
          json.at("params").get<std::vector<NamedText>>(),
          flag_member(json, "wantsTrace"),
          json.at("closedRouteIds").get<std::vector<std::string>>()};
}

Json encode(DevReply reply) {
  return {{"status", reply.http.status},
          {"headers", encode_pairs(reply.http.headers.entries())},
          {"body", std::move(reply.http.body)},
          {"debug", std::move(reply.debug)},
          {"recording", std::move(reply.recording)}};
}

DevReply decode_dev_reply(const Json& json) {
  return {{json.at("status").get<int>(), decode_headers(json), text_member(json, "body")},
          json.at("debug"),
          json.at("recording")};
}

Json encode_answer(Result<Json> answer) {
  if (answer) return {{"result", std::move(*answer)}};
  return {{"error", answer.error().with_cause()}, {"code", answer.error().code}};
}

Result<Json> decode_answer(Json json) {
  if (json.contains("result")) return std::move(json["result"]);
  return fail(json.at("code").get<ErrorCode>(), "{}", text_member(json, "error"));
}

Json encode(const Error& error) {
  Json json = Json::object();
  if (error.origin)
    json["block"] = {
        {"key", error.origin->key}, {"type", error.origin->type}, {"name", error.origin->name}};
  if (error.origin && !error.origin->canvas.empty()) {
    merge_members(json["block"], {{"canvas", error.origin->canvas},
                                  {"customBlockId", error.origin->custom_block_id}});
  }
  json["message"] = error.message;
  if (!error.cause.empty()) json["detail"] = error.cause;
  if (!error.stack.empty()) json["stack"] = error.stack;
  return json;
}

}  // namespace easel
