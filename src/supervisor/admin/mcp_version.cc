#include "supervisor/admin/mcp_version.h"

#include "base/crypto.h"

namespace easel {
namespace {

constexpr std::string_view stateless_version = "2026-07-28";
constexpr std::array<std::string_view, 5> handshake_versions = {
    "2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05", "2024-10-07"};

constexpr std::string_view version_key = "io.modelcontextprotocol/protocolVersion";
constexpr std::string_view capabilities_key = "io.modelcontextprotocol/clientCapabilities";
constexpr std::string_view version_header = "MCP-Protocol-Version";

using Refusal = std::unexpected<RpcError>;

bool is_handshake_version(std::string_view version) {
  return std::ranges::count(handshake_versions, version) > 0;
}

const Json& meta_of(const Json& message) { return member(member(message, "params"), "_meta"); }

Refusal unsupported(std::string_view version) {
  return Refusal({400,
                  rpc_code::unsupported_version,
                  "Unsupported protocol version",
                  {{"supported", supported_mcp_versions()}, {"requested", version}}});
}

// A value that is not plain ASCII travels as =?base64?...?=
std::string decode_header(std::string_view value) {
  constexpr std::string_view opening = "=?base64?";
  constexpr std::string_view closing = "?=";
  if (!value.starts_with(opening) || !value.substr(opening.size()).ends_with(closing))
    return std::string(value);
  return from_base64(value.substr(opening.size(), value.size() - opening.size() - closing.size()))
      .value_or("");
}

}  // namespace

Json rpc_failure(const Json& id, const RpcError& error) {
  Json body = {{"code", error.code}, {"message", error.message}};
  if (!error.data.is_null()) body["data"] = error.data;
  return {{"jsonrpc", "2.0"}, {"id", id}, {"error", std::move(body)}};
}

std::expected<McpEra, RpcError> find_era(const Headers& headers, const Json& request) {
  const Json& meta = meta_of(request);
  const std::string_view stated = headers.get(version_header);
  const bool is_stateless = meta.contains(version_key) || stated == stateless_version ||
                            text_member(request, "method") == "server/discover";
  if (!is_stateless) {
    if (stated.empty() || is_handshake_version(stated)) return McpEra::handshake;
    return unsupported(stated);
  }
  if (!member(meta, version_key).is_string() || !member(meta, capabilities_key).is_object()) {
    return Refusal({400, rpc_code::invalid_params,
                    fmt::format("params._meta needs {} and {}", version_key, capabilities_key)});
  }
  const Headers owed = mcp_headers_for(request);
  for (const auto& [name, value] : owed.entries()) {
    if (decode_header(headers.get(name)) == value) continue;
    return Refusal(
        {400, rpc_code::header_mismatch,
         fmt::format("The header {} must be \"{}\", as in the body", name, shorten(value, 100))});
  }
  if (stated != stateless_version) return unsupported(stated);
  return McpEra::stateless;
}

Headers mcp_headers_for(const Json& message) {
  Headers headers;
  if (!meta_of(message).contains(version_key)) return headers;
  const std::string& method = text_member(message, "method");
  headers.add(version_header, text_member(meta_of(message), version_key));
  headers.add("Mcp-Method", method);
  if (method == "tools/call") headers.add("Mcp-Name", text_member(message.at("params"), "name"));
  return headers;
}

std::string_view agree_on_version(std::string_view wanted) {
  return is_handshake_version(wanted) ? wanted : handshake_versions.front();
}

Json supported_mcp_versions() {
  Json versions = handshake_versions;
  versions.insert(versions.begin(), stateless_version);
  return versions;
}

}  // namespace easel
