#pragma once

#include <array>
#include <map>
#include <set>
#include <string>

#include "base/json.h"

namespace easel {

// The format of an exported project, which its easel.json states.
inline constexpr std::int64_t project_format = 2;
inline constexpr const char* manifest_file = "easel.json";

struct ResourceKind {
  std::string_view name;  // as in save_<name>
  std::string_view folder;
};

// In the order of an import: each may name those before it.
inline constexpr std::array<ResourceKind, 10> resource_kinds = {{
    {"app_config", "config"},
    {"integration", "integrations"},
    {"migration", "migrations"},
    {"custom_block", "custom-blocks"},
    {"middleware", "middlewares"},
    {"flow", "flows"},
    {"workflow", "workflows"},
    {"route", "routes"},
    {"trigger", "triggers"},
    {"test_suite", "tests"},
}};

// One thing of a project, with names in place of all ids, so that it fits any server.
struct Resource {
  std::string name() const {
    return text_member(document, kind == "app_config" ? "keyName" : "name");
  }

  std::string_view kind;
  std::string path;  // of its file, without ".json"
  Json document;     // the arguments of its save tool, and any `canvas`
  Json layout;
  Json id;  // on this server, where it is known

  // For writing: the texts in the document that get files of their own.
  std::set<std::string> scripts;
};

// By their paths, with / between folders.
using ProjectFiles = std::map<std::string, std::string>;

}  // namespace easel
