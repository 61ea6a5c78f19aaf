#pragma once

// Which era of MCP a message belongs to. The old one opens with `initialize`. In the new one each
// request names its version in `_meta`, and repeats parts of itself in headers.

#include "base/net/http_message.h"

namespace easel {

namespace rpc_code {
inline constexpr int parse_error = -32700;
inline constexpr int invalid_request = -32600;
inline constexpr int unknown_method = -32601;
inline constexpr int invalid_params = -32602;
inline constexpr int internal_error = -32603;
inline constexpr int header_mismatch = -32020;
inline constexpr int unsupported_version = -32022;
}  // namespace rpc_code

struct RpcError {
  int status;  // of the HTTP reply
  int code;
  std::string message;
  Json data;
};

// The whole JSON-RPC message.
Json rpc_failure(const Json& id, const RpcError& error);

enum class McpEra { handshake, stateless };

// Refuses a request whose version is unknown, or whose headers and body disagree.
std::expected<McpEra, RpcError> find_era(const Headers& headers, const Json& request);

// The headers that a client must send with this message.
Headers mcp_headers_for(const Json& message);

// The client's version if it is one of the old era, and else the newest of those.
std::string_view agree_on_version(std::string_view wanted);
Json supported_mcp_versions();

}  // namespace easel
