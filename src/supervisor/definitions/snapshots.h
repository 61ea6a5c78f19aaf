#pragma once

#include <vector>

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "base/environment.h"
#include "supervisor/store/store.h"

namespace easel {

// Every canvas that a run may reach, as one environment has them at one moment.
struct Snapshot {
  // `content` is {root, units: {id: {kind, name, settings, canvas}}, flows: {reference: id}}.
  static Snapshot of(const Json& content);

  std::string id;
  std::string text;
  // Of its root.
  Kind kind;
  std::string target_id;
  std::string name;
  std::int64_t concurrency;
  std::string node_label;  // its own, or that of a flow which it inlines
};

using SharedSnapshot = std::shared_ptr<const Snapshot>;

class Snapshots {
 public:
  explicit Snapshots(Store& store) : store_(store) {}

  // Fails if the environment does not run the item.
  Result<SharedSnapshot> of(const Item& item, Environment environment);
  Result<SharedSnapshot> of_unsaved(const std::string& project_id, const std::string& name,
                                    const Json& settings, const Canvas& canvas);
  // For a test, which needs no switch to be on. `candidate` stands in for its item's live version.
  Result<SharedSnapshot> for_test(const Item& item, Environment environment,
                                  const std::optional<Version>& candidate = {});
  SharedSnapshot stored(const std::string& id);
  // Its text, parsed. It holds until the next call.
  const Json& content_of(const std::string& id);

  // To be called after any change to an item.
  void forget() { cache_.clear(); }

 private:
  // Which state of each item to take.
  struct Choice {
    Environment environment;
    std::optional<Version> candidate;
  };

  Result<Json> unit_of(const Item& item, const Choice& choice);
  Result<std::vector<Item>> callees_of(const Json& unit, const std::string& project_id,
                                       Json& flows);
  Result<SharedSnapshot> complete(const std::string& root, Json unit, const std::string& project_id,
                                  const Choice& choice);

  Store& store_;
  std::map<std::pair<std::string, Environment>, SharedSnapshot> cache_;
  std::pair<std::string, Json> last_read_;  // an id is a digest, so this never goes stale
};

// The workflow, flow or custom block that a block names by its id, or else by its name.
std::optional<Item> find_startable(Store& store, const std::string& project_id,
                                   const std::string& reference);
// The same for what runs inside its caller: a custom block, or a pipeline's flow.
std::optional<Item> find_callee(Store& store, const std::string& project_id,
                                const std::string& reference);

}  // namespace easel
