#include "supervisor/tools/runs/scratch.h"

#include <algorithm>
#include <set>

#include "base/id.h"
#include "base/text.h"
#include "model/canvas/edit.h"
#include "model/canvas/graph.h"
#include "model/routes/request_builder.h"
#include "model/routes/route_settings.h"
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
  Result<Edit> edit = apply_ops(empty_route(), ops, catalog, nullptr);
  if (edit) return std::move(edit->canvas);

  // The caller has sent no ops, so a problem is put at the block or the edge that its op came from.
  const std::size_t block_count = call["blocks"].size();
  for (Problem& problem : edit.error().problems) {
    for (std::size_t i = 0; i < ops.size(); ++i) {
      if (problem.field != fmt::format("ops[{}]", i)) continue;
      problem.field = i < block_count ? fmt::format("blocks[{}]", i)
                                      : fmt::format("edges[{}]", i - block_count);
    }
  }
  return Failure(edit.error());
}

// The blocks keep their keys, so that the trace and any error speak of the saved canvas.
Result<Canvas> take_blocks(const Call& call, const Item& source) {
  if (rules_of(source.kind).is_dag)
    return invalid_field("from", "a flow's blocks run only in a flow. Use start_run with a graph.");
  Canvas canvas = call.store().working_copy(source);
  canvas.kind = Kind::route;
  if (call["keys"].empty()) return canvas;
  const auto keys = call["keys"].get<std::set<std::string>>();
  for (const std::string& key : keys) {
    if (canvas.find(key) == nullptr)
      return invalid_field("keys", "no block \"{}\". Similar keys: {}.", shorten(key, 80),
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
    return invalid_field("input", "a GET has no body. Leave out method, or input.");
  Scratch scratch;
  Item& route = scratch.route;
  const std::optional<Item> source =
      call.has("from") ? std::optional(TRY(call.target("from"))) : std::nullopt;
  route.project_id = source ? source->project_id : TRY(call.project()).id;
  Checker& checker = call.session.checker();
  scratch.canvas = TRY(source ? take_blocks(call, *source)
                              : draw_blocks(call, checker.catalog(route.project_id)));
  connect_entrypoint(scratch.canvas);

  const bool has_own_path = source && source->kind == Kind::route && call.has("params");
  route.settings = Document<ItemSettings>(
      {{"method", call["method"]},
       {"path", has_own_path ? source->settings->path : "/"},
       {"timeoutSeconds", std::clamp<std::int64_t>(call.integer("timeoutSeconds"), 1,
                                                   limits::run_blocks_seconds_max)},
       {"acceptedContentTypes", Json::array({"*/*"})}});
  const Issues issues = checker.validate(route, route.settings, scratch.canvas).issues;
  if (issues.has_errors()) return issues.refusal("Nothing ran. ");
  for (const Issue& issue : issues.all()) {
    // The entrypoint's warning about an open path is left out: here the last output is the reply.
    if (issue.place.block != "entrypoint_1") scratch.warnings.push_back(issue.message);
  }
  return scratch;
}

Result<BuiltRequest> request_for(const Call& call, const ItemSettings& settings) {
  // Text is a value here, and not a body to send as it is.
  const bool is_json = body_type_of(settings, call["headers"]) == media_type::json;
  const Json body = call.has("input") && is_json ? Json(to_text(call["input"])) : call["input"];
  BuiltRequest request =
      TRY(build_request(settings, {call["params"], nullptr, call["headers"], body}));
  if (call.has("path"))
    request.http.target = (call.text("path").starts_with('/') ? "" : "/") + call.text("path");
  return request;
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

  call.store().logs.add(entry);
  call.store().logs.trim(entry.type, limits::ephemeral_logs_max);
}

struct Trial {
  TryRoute order;
  std::vector<std::string> warnings;
};

Result<Trial> prepare_trial(const Call& call) {
  Scratch scratch = TRY(prepare(call));
  const Item& route = scratch.route;
  const SharedSnapshot snapshot = TRY(call.session.snapshots().of_unsaved(
      route.project_id, route.name, route.settings, scratch.canvas));
  TRY(check_may_run(call, route.project_id, *snapshot));

  const CompiledSnapshot compiled = TRY(call.session.checker().compile_snapshot(snapshot->text));
  auto [http, params] = TRY(request_for(call, *route.settings));
  return Trial{{.project_id = route.project_id,
                .route = Encoded<CompiledSnapshot>::of(compiled),
                .http = std::move(http),
                .path_params = std::move(params),
                .script_params = call.arguments().value("params", Json::object())},
               std::move(scratch.warnings)};
}

}  // namespace

Task<Result<Json>> run_blocks(const AsyncCall& call) {
  const Trial trial = CO_TRY(co_await call.read(prepare_trial));
  const Instant start = Clock::now();
  const DevReply reply =
      CO_TRY(co_await call.services.workers.ask(Environment::development, trial.order));

  Json result = show_reply(reply, start);
  result.erase("runId");  // nothing is recorded under it
  result["id"] = new_id();
  if (!trial.warnings.empty()) result["warnings"] = trial.warnings;
  CO_TRY(co_await call.write([project_id = trial.order.project_id, result](const Call& job) {
    log_result(job, project_id, result);
  }));
  co_return result;
}

}  // namespace easel
