#pragma once

#include "base/net/http_client.h"
#include "supervisor/settings/data_folder.h"
#include "supervisor/tools/services.h"

namespace easel {

Result<std::string> read_token(const Path& file);

// True if EASEL_URL names a server, or one runs on the folder.
bool has_server(const DataFolder& folder);

// Posts JSON to the admin port of the server that EASEL_URL or the data folder names. The token is
// EASEL_TOKEN, or else the one in `token_file`.
Task<Result<OutboundReply>> post_to_server(HttpClient& http, DataFolder folder, Path token_file,
                                           std::string path, Headers headers, std::string body);

// Both call a tool as the admin. `arguments` is JSON text.
Task<Result<Json>> call_server(HttpClient& http, DataFolder folder, std::string tool,
                               std::string arguments);
Result<Json> call_server(const DataFolder& folder, const std::string& tool, std::string arguments);

// The same, but where no server runs on the folder, this process opens its store.
Result<Json> call_server_or_store(const DataFolder& folder, const std::string& tool,
                                  const Json& arguments);

// A link that signs a browser in to the editor, once, as the admin.
Result<std::string> ask_for_sign_in_link(const DataFolder& folder);

// Calls a tool as the admin, where this process has opened the store itself.
Task<Result<Json>> call_in_this_process(const Services& services, std::string tool, Json arguments);

}  // namespace easel
