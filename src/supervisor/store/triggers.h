#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/environment.h"
#include "supervisor/store/items.h"
#include "supervisor/store/table.h"

namespace easel {

// What starts a workflow or a flow by itself: a schedule, or a queue.
struct Trigger {
  const std::string& type() const { return text_member(fields, "type"); }
  bool reads_a_queue() const { return type() != "schedule" && type() != "internal"; }
  bool is_on(Environment environment) const {
    return flag_member(fields, switch_name(environment));
  }
  // Empty if it is attached to nothing.
  const std::string& target_id() const {
    return text_member(fields, fields.contains("flowId") ? "flowId" : "workflowId");
  }

  std::string id;
  std::string project_id;
  std::string name;
  Json fields = Json::object();  // as save_trigger takes them
  std::string disabled_reason;
  Timestamp saved_at;
};

struct TriggerClock {
  std::string signature;
  Timestamp next_at;  // the epoch for never
};

class Triggers : public Table {
 public:
  using Table::Table;

  void save(const Trigger& trigger);
  void remove(const std::string& id);
  std::optional<Trigger> find(const std::string& id);
  // In the order of their names. An empty project stands for all.
  std::vector<Trigger> of_project(const std::string& project_id);

  // Why it cannot read its queue at present, or "".
  std::string holdup(const std::string& id, Environment environment);
  void set_holdup(const std::string& id, Environment environment, const std::string& reason);

  std::optional<TriggerClock> clock(const std::string& id, Environment environment);
  void set_clock(const std::string& id, Environment environment,
                 const std::optional<TriggerClock>& clock);
};

}  // namespace easel
