#pragma once

#include <functional>
#include <string>
#include <vector>

#include "base/net/waiting.h"
#include "supervisor/settings/data_folder.h"
#include "supervisor/supervisor.h"

namespace easel {

using ToolCaller = std::function<Task<Result<Json>>(std::string tool, Json arguments)>;

// How a command reaches the tools.
struct Connection {
  // The ids of the projects that the token sees, or of the one that `wanted` names by id or name.
  Task<Result<std::vector<std::string>>> projects(std::string wanted) const;
  // The same, where it must be one.
  Task<Result<std::string>> project(std::string wanted) const;

  EventLoop& loop;
  ToolCaller call;
  Supervisor* own_server = nullptr;  // where none was running, and this process stands in
};

using CommandBody = std::function<Task<Result<>>(Connection connection)>;

// On the folder's server, or where none is running, in this process. No trigger fires there, and
// no port is opened.
Result<> with_tools(const DataFolder& folder, const CommandBody& body);

}  // namespace easel
