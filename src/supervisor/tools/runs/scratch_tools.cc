#include <algorithm>
#include <set>

#include "base/id.h"
#include "base/text.h"
#include "model/canvas/edit.h"
#include "model/canvas/graph.h"
#include "model/routes/request_builder.h"
#include "worker/routes/route.h"
#include "supervisor/tools/access/host_access.h"
#include "supervisor/tools/runs/route_call.h"

namespace easel {
namespace {

// A route that is never saved.
struct Scratch {
  Item route{.name = "run_blocks"};
  Canvas canvas;
  std::vector<std::string> warnings;
};

Canvas empty_route() {
  Canvas canvas{Kind::route};
  for (const std::string_view type : {block_type::entrypoint, block_type::error_handler})
    canvas.add(std::string(type), Json::object());
  return canvas;
}

Result<Canvas> draw_blocks(const Call& call, const Catalog& catalog) {
  Json ops = Json::array();
  for (const Json& block : call["blocks"])
    merge_members(ops.emplace_back(Json{{"op", "add_block"}}), block);
  for (const Json& edge : call["edges"])
    merge_members(ops.emplace_back(Json{{"op", "connect"}}), edge);
  return TRY(apply_ops(empty_route(), ops, catalog, nullptr)).canvas;
}

// The blocks keep their keys, so that the trace and any error speak of the saved canvas.
Result<Canvas> take_blocks(const Call& call, const Item& source) {
  if (rules_of(source.kind).is_dag)
    return invalid("from: a flow's blocks run only in a flow. Use start_run with a graph.");
  Canvas canvas = call.store().working_copy(source);
  canvas.kind = Kind::route;
  if (call["keys"].empty()) return canvas;
  const auto keys = call["keys"].get<std::set<std::string>>();
  for (const std::string& key : keys) {
    if (canvas.find(key) == nullptr)
      return invalid("keys: no block \"{}\". Similar keys: {}.", shorten(key, 80),
                     join(nearest(key, canvas.keys(), 3), ", "));
  }
  std::erase_if(canvas.blocks,
                [&](const Block& block) { return !block.is_start() && !keys.contains(block.key); });
  std::erase_if(canvas.edges, [&](const Edge& edge) {
    return !keys.contains(edge.from) || !keys.contains(edge.to);
  });
  return canvas;
}

void connect_entrypoint(Canvas& canvas) {
  const std::string entrypoint =
      std::ranges::find(canvas.blocks, block_type::entrypoint, &Block::type)->key;
  const Graph graph(canvas);
  const auto first = std::ranges::find_if(canvas.blocks, [&](const Block& block) {
    return !block.is_start() && block.type != block_type::sticky_note &&
           graph.edges_into(block.key).empty();
  });
  if (graph.edges_from(entrypoint).empty() && first != canvas.blocks.end())
    canvas.edges.push_back({entrypoint, Handle::source, first->key});
}

Result<Scratch> prepare(const Call& call) {
  if (call.has("blocks") == call.has("from")) return invalid("give either blocks or from");
  if (call.has("input") && call.text("method") == "GET")
    return invalid("input: a GET has no body. Leave out method, or input.");
  Scratch scratch;
  Item& route = scratch.route;
  const std::optional<Item> source =
      call.has("from") ? std::optional(TRY(call.target("from"))) : std::nullopt;
  route.project_id = source ? source->project_id : TRY(call.project()).id;
  Checker& checker = call.server.checker();
  scratch.canvas = TRY(source ? take_blocks(call, *source)
                              : draw_blocks(call, checker.catalog(route.project_id)));
  connect_entrypoint(scratch.canvas);

  const bool has_own_path = source && source->kind == Kind::route && call.has("params");
  route.settings = {{"method", call["method"]},
                    {"path", has_own_path ? source->settings.at("path") : Json("/")},
                    {"timeoutSeconds", std::clamp<std::int64_t>(call.integer("timeoutSeconds"), 1,
                                                                limits::run_blocks_seconds_max)},
                    {"acceptedContentTypes", Json::array({"*/*"})}};
  const Issues issues = checker.validate(route, route.settings, scratch.canvas).issues;
  if (issues.has_errors())
    return invalid("Nothing ran. {}",
                   shorten(join(issues.error_messages(), "\n"), limits::error_chars_max));
  for (const Issue& issue : issues.all()) {
    // Here the last output is all the answer that is needed.
    if (issue.block != "entrypoint_1") scratch.warnings.push_back(issue.message);
  }
  return scratch;
}

Result<DevRequest> request_for(const Call& call, const Json& settings) {
  // Text is a value here, and not a body to send as it is.
  const bool is_json = body_type_of(settings, call["headers"]) == media_type::json;
  const Json body = call.has("input") && is_json ? Json(to_text(call["input"])) : call["input"];
  auto [http, params] =
      TRY(build_request(settings, {call["params"], nullptr, call["headers"], body}));
  if (call.has("path"))
    http.target = (call.text("path").starts_with('/') ? "" : "/") + call.text("path");
  return DevRequest{.http = std::move(http), .params = std::move(params)};
}

void log_result(const Call& call, const std::string& project_id, const Json& result) {
  const Json& error = member(result, "error");
  SystemLog entry{.project_id = project_id,
                  .environment = std::string(name_of(Environment::development)),
                  .type = "ephemeral",
                  .level = error.is_null() ? "info" : "error",
                  .resource_type = "ephemeral",
                  .resource_id = text_member(result, "id"),
                  .message = error.is_null() ? fmt::format("run_blocks answered {}.",
                                                           integer_member(result, "status"))
                                             : text_member(error, "message"),
                  .detail = {{"output", shorten(plain_text(result.at("body")),
                                                limits::ephemeral_output_chars_max)}},
                  .owner_id = call.caller.id};
  Transaction transaction = call.store().begin();
  call.store().logs.add(entry);
  call.store().logs.trim(entry.type, limits::ephemeral_logs_max);
  transaction.commit();
}

Task<Result<Json>> run_blocks(const Call& call) {
  const Scratch scratch = CO_TRY(prepare(call));
  const Item& route = scratch.route;
  const SharedSnapshot snapshot = CO_TRY(call.server.runs().snapshots().of_unsaved(
      route.project_id, route.name, route.settings, scratch.canvas));
  CO_TRY(check_may_run(call, route.project_id, *snapshot));
  Json order = {{"projectId", route.project_id},
                {"params", call.arguments.value("params", Json::object())}};
  order["target"] = CO_TRY(call.server.checker().compile_snapshot(snapshot->text));
  order["request"] = encode(CO_TRY(request_for(call, route.settings)));

  const Instant start = Clock::now();
  Json result = show_reply(
      decode_dev_reply(CO_TRY(co_await call.server.send_trial(message::trial, std::move(order)))),
      start);
  result.erase("runId");  // nothing is recorded under it
  result["id"] = new_id();
  if (!scratch.warnings.empty()) result["warnings"] = scratch.warnings;
  log_result(call, route.project_id, result);
  co_return result;
}

}  // namespace

std::vector<Tool> scratch_tools() {
  const Shape fields = shape::map(shape::text(), shape::any());
  const Shape block = shape::object({optional("ref", shape::text().between(1, 100)),
                                     required("type", shape::text()), optional("data", fields)});
  const Shape edge = shape::object({required("from", shape::text()), required("to", shape::text()),
                                    optional("handle", shape::text())});
  Field source = target_argument("from");
  source.is_required = false;
  return {
      {.name = "run_blocks",
       .description = "Try blocks once in development, and save nothing. Give blocks and edges, or "
                      "a saved canvas (from) and perhaps some of its keys. It starts at the first "
                      "block that no edge enters.",
       .role = Role::creator,
       .effect = Tool::Effect::runs,
       .arguments = {project_argument(),
                     optional("blocks", shape::list(block).between(1, limits::blocks_max)),
                     optional("edges", shape::list(edge).at_most(limits::edges_max)), source,
                     optional("keys", shape::list(shape::text())), optional("input", shape::any()),
                     optional(
                         "method",
                         shape::choice({"GET", "POST", "PUT", "PATCH", "DELETE"}).ignoring_case())
                         .defaults_to("POST"),
                     optional("path", shape::text().at_most(2000), "With any query."),
                     optional("params", fields, "Of the route or custom block in from."),
                     optional("headers", fields),
                     optional("timeoutSeconds", shape::integer(), "At most 30.").defaults_to(10)},
       .run_async = run_blocks}};
}

}  // namespace easel
