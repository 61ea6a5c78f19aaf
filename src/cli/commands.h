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

struct RunOptions {
  std::string file;
  std::string input = "null";
  std::string project;
};

// On the folder's server, or where none is running, in this process.
Result<> run_flow_file(const DataFolder& folder, const RunOptions& options);

Result<> run_doctor(const DataFolder& folder);

}  // namespace easel
