#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/files.h"
#include "base/members.h"
#include "base/net/http_settings.h"

namespace easel {

// A command that the server's owner has registered for the `action` block.
struct RegisteredAction {
  std::string label;
  std::vector<std::string> command;

  EASEL_MEMBERS(label, command)
};

// What easel.toml says about the blocks that use this machine. Its paths are absolute.
struct HostSettings {
  // With `~` at its start taken for the home folder, and from `base` if it is relative.
  Path locate(std::string_view path, const Path& base) const;

  std::string claude = "claude";
  std::string codex = "codex";
  std::string home;
  std::string workroot;  // where programs run
  std::string write_root;
  std::string data_folder;
  std::vector<std::string> encodings;  // of text files, where a block names none
  HttpSettings http;
  std::vector<std::string> fetch_allow;
  std::vector<std::string> kb_folders;
  std::map<std::string, RegisteredAction> actions;
  std::map<std::string, std::string> environment;  // for programs; none of Easel's own

  EASEL_MEMBERS(claude, codex, home, workroot, write_root, data_folder, encodings, http,
                fetch_allow, kb_folders, actions, environment)
};

}  // namespace easel
