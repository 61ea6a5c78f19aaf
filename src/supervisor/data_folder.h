#pragma once

#include "base/files.h"

namespace easel {

// Where one server keeps everything.
struct DataFolder {
  // `chosen` is what --data says. Without it: EASEL_DATA, or else the user's own data folder.
  static Result<DataFolder> locate(const std::string& chosen);

  // Makes the folder if need be. Fails as `conflict` while another process has it.
  Result<Descriptor> lock() const;

  Path config() const { return path / "easel.toml"; }
  Path store() const { return path / "easel.db"; }
  Path server_file() const { return path / "server.json"; }
  Path admin_token() const { return path / "admin.token"; }
  Path agent_token() const { return path / "agent.token"; }

  Path path;
};

}  // namespace easel
