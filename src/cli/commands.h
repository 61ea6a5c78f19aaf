#pragma once

#include "supervisor/data_folder.h"

namespace easel {

// Parses the command line, runs the command, and gives the exit status.
int run_command_line(int argc, char** argv);

struct ServeOptions {
  std::string listen;
  std::string admin;
  std::size_t workers = 0;
  bool has_examples = true;
};

Result<> serve(const DataFolder& folder, const ServeOptions& options);
Result<> forward_mcp(const DataFolder& folder);

}  // namespace easel
