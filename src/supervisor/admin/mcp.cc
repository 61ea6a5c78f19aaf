#include "supervisor/admin/mcp.h"

#include "base/net/url.h"
#include "model/schema/json_schema.h"
#include "supervisor/admin/mcp_instructions.h"
#include "supervisor/admin/mcp_version.h"
#include "supervisor/admin/responses.h"
#include "supervisor/tools/calling.h"
#include "supervisor/tools/offload.h"

namespace easel {
namespace {

using Answer = std::expected<Json, RpcError>;
using Refusal = std::unexpected<RpcError>;

// One message's reply. A notification's has no body.
struct Reply {
  int status = 202;
  Json body;
};

struct Client {
  Token token;
  // Output schemas would double the tokens that the list of tools costs, so a client must ask for
  // them.
  bool wants_output_schemas = false;
};

// MCP takes only an object as a structured result, so a list goes inside one.
constexpr const char* list_member = "result";

// Null for a tool that answers with text.
Json output_schema(const Tool& tool) {
  const Schema outcome = outcome_schema(tool);
  if (outcome.kind == Schema::Kind::list)
    return json_schema(schema::object({required(list_member, outcome)}));
  const Schema& usual = outcome.kind == Schema::Kind::either ? outcome.parts.front() : outcome;
  if (usual.kind == Schema::Kind::text) return nullptr;

  Json json = json_schema(outcome);
  json["type"] = "object";
  return json;
}

Json server_info() { return {{"name", "easel"}, {"version", EASEL_VERSION}}; }

Json introduction() {
  return {{"capabilities", {{"tools", Json::object()}}}, {"instructions", mcp_instructions}};
}

// An agent pays for each tool that it is shown, so it is shown only those that it may call.
Json list_tools(const Client& client) {
  Json tools = Json::array();
  for (const Tool& tool : all_tools()) {
    if (tool.role > client.token.role) continue;
    const Json annotations = tool.effect == Tool::Effect::reads
                                 ? Json{{"readOnlyHint", true}}
                                 : Json{{"destructiveHint", tool.effect != Tool::Effect::writes}};
    tools.push_back({{"name", tool.name},
                     {"description", tool.description},
                     {"inputSchema", json_schema(tool.arguments_schema())},
                     {"annotations", annotations}});
    if (!client.wants_output_schemas) continue;
    if (Json output = output_schema(tool); !output.is_null())
      tools.back()["outputSchema"] = std::move(output);
  }
  return {{"tools", std::move(tools)}};
}

Json content_of(std::string text) {
  Json answer;
  answer["content"][0]["type"] = "text";
  answer["content"][0]["text"] = std::move(text);
  return answer;
}

Json answer_of(Json result, bool is_structured) {
  Json answer = content_of(plain_text(result));
  if (is_structured && result.is_array()) {
    answer["structuredContent"][list_member] = std::move(result);
  } else if (is_structured && result.is_object()) {
    answer["structuredContent"] = std::move(result);
  }
  return answer;
}

Json answer_of(const Error& error) {
  Json answer = content_of(refusal_text(error));
  answer["isError"] = true;
  answer["_meta"]["easel/error"] = describe_refusal(error);
  return answer;
}

Task<Answer> call(const Services& services, Client client, Json params) {
  const std::string name = text_member(params, "name");
  if (find_tool(name) == nullptr)
    co_return Refusal({200, rpc_code::invalid_params, unknown_tool(name).error().message});
  Json& arguments = params["arguments"];
  if (!arguments.is_null() && !arguments.is_object())
    co_return Refusal({200, rpc_code::invalid_params, "arguments must be an object"});

  Result<Json> result = co_await call_tool(services, client.token, name, std::move(arguments));
  if (!result) co_return answer_of(result.error());
  const bool is_heavy = is_large(*result);
  Result<Json> answer = co_await offload_if<Json>(
      is_heavy, services.helper_thread,
      [value = std::move(*result), is_structured = client.wants_output_schemas]() mutable {
        return answer_of(std::move(value), is_structured);
      });
  co_return answer ? std::move(*answer) : answer_of(answer.error());
}

Answer answer_at_once(McpEra era, const Client& client, const std::string& method,
                      const Json& params) {
  if (era == McpEra::stateless) {
    if (method != "server/discover" && method != "tools/list")
      return Refusal({404, rpc_code::unknown_method, "Method not found: " + shorten(method, 100)});
    Json result = method == "tools/list" ? list_tools(client) : introduction();
    if (method == "server/discover") result["supportedVersions"] = supported_mcp_versions();
    merge_members(result, {{"ttlMs", 60'000}, {"cacheScope", "private"}});
    return result;
  }
  if (method == "ping") return Json::object();
  if (method == "tools/list") return list_tools(client);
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

Task<Reply> answer_message(const Services& services, Client client, const Headers& headers,
                           Json message) {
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
    answer = co_await call(services, std::move(client), std::move(message["params"]));
  } else {
    answer = answer_at_once(*era, client, method, member(message, "params"));
  }
  if (!answer) co_return refuse(id, answer.error());
  if (era == McpEra::stateless) {
    (*answer)["resultType"] = "complete";
    (*answer)["_meta"]["io.modelcontextprotocol/serverInfo"] = server_info();
  }
  Reply reply{200, {{"jsonrpc", "2.0"}, {"id", id}}};
  reply.body["result"] = std::move(*answer);
  co_return reply;
}

// Of MCP's versions, only 2025-03-26 has batches.
Task<Reply> answer_batch(const Services& services, Client client, const Headers& headers,
                         Json messages) {
  if (messages.empty() || messages.size() > limits::mcp_batch_max) {
    co_return refuse(nullptr, {400, rpc_code::invalid_request,
                               fmt::format("A batch holds 1 to {} messages (mcp_batch_max)",
                                           limits::mcp_batch_max)});
  }
  Reply all;
  for (Json& message : messages) {
    Reply reply = co_await answer_message(services, client, headers, std::move(message));
    if (reply.body.is_null()) continue;
    all.status = 200;
    all.body.push_back(std::move(reply.body));
  }
  co_return all;
}

}  // namespace

Task<HttpResponse> serve_mcp(const Services& services, Token caller, HttpRequest request) {
  const bool asks =
      std::ranges::count(parse_query(request.query()), NamedText("outputSchema", "true")) > 0;
  Client client{std::move(caller), asks};
  Result<Json> body = co_await parse_body(services, std::move(request.body), parse_json);
  if (!body)
    co_return json_response(400, rpc_failure(nullptr, {400, rpc_code::parse_error,
                                                       "Parse error: " + body.error().message}));
  const auto answer = body->is_array() ? answer_batch : answer_message;
  Reply reply = co_await answer(services, std::move(client), request.headers, std::move(*body));
  if (reply.body.is_null()) co_return HttpResponse{reply.status};
  co_return co_await result_response(services, std::move(reply.body), reply.status);
}

}  // namespace easel
