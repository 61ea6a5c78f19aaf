#pragma once

#include <string>
#include <vector>

#include <map>

#include "base/environment.h"
#include "model/canvas/kind.h"
#include "supervisor/store/table.h"

namespace easel {

// The field of an item or a trigger that switches it on in the environment.
inline const char* switch_name(Environment environment) {
  return environment == Environment::production ? "active" : "devActive";
}

// Whatever has versions: a route, a workflow, a flow, a custom block or a middleware.
struct Item {
  bool is_promoted() const { return live_version != 0; }
  // Switched on, and for production also promoted. Only routes, workflows and flows have switches.
  bool is_on(Environment environment) const {
    return flag_member(fields, switch_name(environment)) &&
           (environment == Environment::development || is_promoted());
  }

  std::string id;
  std::string project_id;
  Kind kind = Kind::route;
  std::string name;                // a custom block's is its block type
  Json fields = Json::object();    // those that apply at once, such as the switches
  Json settings = Json::object();  // those that go into a version, such as the path
  std::int64_t revision = 0;       // of the working copy
  std::int64_t good_revision = 0;  // the last without errors, which development runs
  std::int64_t head_version = 0;   // 0 for none
  std::int64_t live_version = 0;
};

// The ids in an item's settings: of a route's middlewares, or of a middleware's blocks.
std::vector<std::string> chained_ids(const Json& settings);

class Items : public Table {
 public:
  using Table::Table;

  std::optional<Item> find(const std::string& id);
  std::optional<Item> find_by_name(const std::string& project_id, Kind kind,
                                   const std::string& name);
  // In the order of their names.
  std::vector<Item> of_project(const std::string& project_id);
  std::vector<Item> of_project(const std::string& project_id, Kind kind);
  // Those whose own settings, or whose live version's, have this text in their JSON.
  std::vector<Item> with_setting_text(const std::string& project_id, Kind kind,
                                      const std::string& text);
  void save(const Item& item);
  // Its revisions, versions and deployments go too.
  void remove(const std::string& id);

  // For each item, a number that changes whenever it is saved.
  std::map<std::string, std::int64_t> serials();
};

}  // namespace easel
