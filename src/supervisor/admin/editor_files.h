#pragma once

#include "base/net/helper_thread.h"
#include "base/net/http_message.h"

namespace easel {

// True for the address of a screen, and for the files that the editor's page loads.
bool is_editor_path(std::string_view path);

// The editor's files hold no user data, so they need no token.
Task<HttpResponse> serve_editor(HelperThread& thread, HttpRequest request);

}  // namespace easel
