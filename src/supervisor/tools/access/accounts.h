#pragma once

#include "supervisor/tools/tool.h"

namespace easel {

// What the tools of account_tools.cc do.

// In a project's access list an admin is a project_admin.
inline constexpr std::string_view admin_alias = "project_admin";

Result<Json> whoami(const Call& call);
Result<Json> get_instance_info(const Call& call);
Result<Json> create_token(const Call& call);
Result<Json> list_tokens(const Call& call);
Result<Json> revoke_token(const Call& call);

}  // namespace easel
