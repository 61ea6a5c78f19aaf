#include "supervisor/admin/mcp.h"

#include "supervisor/admin/mcp_version.h"
#include "supervisor/admin/mcp_instructions.h"
#include "model/schema/json_schema.h"
#include "supervisor/tools/registry.h"

namespace easel {
namespace {

using Answer = std::expected<Json, RpcError>;
using Refusal = std::unexpected<RpcError>;

// One message's reply. A notification's has no body.
struct Reply {
  int status = 202;
  Json body;
};

Json server_info() { return {{"name", "easel"}, {"version", EASEL_VERSION}}; }

Json introduction() {
  return {{"capabilities", {{"tools", Json::object()}}}, {"instructions", mcp_instructions}};
}

// An agent pays for each tool that it is shown, so it is shown only those that it may call.
Json list_tools(const Token& caller) {
  Json tools = Json::array();
  for (const Tool& tool : all_tools()) {
    if (tool.role > caller.role) continue;
    const Json annotations = tool.effect == Tool::Effect::reads
                                 ? Json{{"readOnlyHint", true}}
                                 : Json{{"destructiveHint", tool.effect != Tool::Effect::writes}};
    tools.push_back({{"name", tool.name},
                     {"description", tool.description},
                     {"inputSchema", json_schema(tool.arguments_shape())},
                     {"annotations", annotations}});
  }
  return {{"tools", std::move(tools)}};
}

Task<Answer> call(Supervisor& server, Token caller, Json params) {
  const std::string name = text_member(params, "name");
  if (find_tool(name) == nullptr)
    co_return Refusal({200, rpc_code::invalid_params, unknown_tool(name).error().message});
  Json& arguments = params["arguments"];
  if (!arguments.is_null() && !arguments.is_object())
    co_return Refusal({200, rpc_code::invalid_params, "arguments must be an object"});

  const Result<Json> result =
      co_await call_tool(server, std::move(caller), name, std::move(arguments));
  const std::string text = !result               ? result.error().message
                           : result->is_string() ? result->get<std::string>()
                                                 : to_text(*result);
  Json answer = {{"content", Json::array({{{"type", "text"}, {"text", text}}})}};
  if (!result) answer["isError"] = true;
  co_return answer;
}

Answer answer_at_once(McpEra era, const Token& caller, const std::string& method,
                      const Json& params) {
  if (era == McpEra::stateless) {
    if (method != "server/discover" && method != "tools/list")
      return Refusal({404, rpc_code::unknown_method, "Method not found: " + shorten(method, 100)});
    Json result = method == "tools/list" ? list_tools(caller) : introduction();
    if (method == "server/discover") result["supportedVersions"] = supported_mcp_versions();
    merge_members(result, {{"ttlMs", 60'000}, {"cacheScope", "private"}});
    return result;
  }
  if (method == "ping") return Json::object();
  if (method == "tools/list") return list_tools(caller);
  if (method != "initialize")
    return Refusal({200, rpc_code::unknown_method, "Method not found: " + shorten(method, 100)});
  Json result = introduction();
  merge_members(result,
                {{"protocolVersion", agree_on_version(text_member(params, "protocolVersion"))},
                 {"serverInfo", server_info()}});
  return result;
}

Reply refuse(const Json& id, const RpcError& error) {
  return {error.status, rpc_failure(id, error)};
}

Task<Reply> answer_message(Supervisor& server, Token caller, const Headers& headers, Json message) {
  const Json id = member(message, "id");
  const std::string method = text_member(message, "method");
  const bool is_response = message.contains("result") || message.contains("error");
  if (member(message, "jsonrpc") != "2.0" || (method.empty() && !is_response) ||
      id.is_structured() || id.is_boolean()) {
    co_return refuse(nullptr, {400, rpc_code::invalid_request, "Expected a JSON-RPC 2.0 message"});
  }
  if (method.empty() || !message.contains("id")) co_return Reply();

  const auto era = find_era(headers, message);
  if (!era) co_return refuse(id, era.error());
  Answer answer;
  if (method == "tools/call") {
    answer = co_await call(server, std::move(caller), std::move(message["params"]));
  } else {
    answer = answer_at_once(*era, caller, method, member(message, "params"));
  }
  if (!answer) co_return refuse(id, answer.error());
  if (era == McpEra::stateless)
    merge_members(*answer, {{"resultType", "complete"},
                            {"_meta", {{"io.modelcontextprotocol/serverInfo", server_info()}}}});
  co_return Reply{200, {{"jsonrpc", "2.0"}, {"id", id}, {"result", std::move(*answer)}}};
}

// Only 2025-03-26 has batches.
Task<Reply> answer_batch(Supervisor& server, Token caller, const Headers& headers, Json messages) {
  if (messages.empty() || messages.size() > limits::mcp_batch_max) {
    co_return refuse(nullptr, {400, rpc_code::invalid_request,
                               fmt::format("A batch holds 1 to {} messages (mcp_batch_max)",
                                           limits::mcp_batch_max)});
  }
  Reply all;
  for (Json& message : messages) {
    Reply reply = co_await answer_message(server, caller, headers, std::move(message));
    if (reply.body.is_null()) continue;
    all.status = 200;
    all.body.push_back(std::move(reply.body));
  }
  co_return all;
}

}  // namespace

Task<HttpResponse> serve_mcp(Supervisor& server, Token caller, HttpRequest request) {
  Result<Json> body = parse_json(request.body);
  if (!body)
    co_return json_response(400, rpc_failure(nullptr, {400, rpc_code::parse_error,
                                                       "Parse error: " + body.error().message}));
  const auto answer = body->is_array() ? answer_batch : answer_message;
  const Reply reply = co_await answer(server, std::move(caller), request.headers, std::move(*body));
  co_return reply.body.is_null() ? HttpResponse{reply.status}
                                 : json_response(reply.status, reply.body);
}

}  // namespace easel
