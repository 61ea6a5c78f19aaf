#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/document.h"
#include "base/environment.h"
#include "supervisor/store/items.h"
#include "supervisor/store/table.h"

namespace easel {

// Where a queue trigger reads.
struct TriggerSource {
  std::string stream;
  std::string consumer_group;
  std::string consumer;
  bool from_beginning = false;
  std::optional<Milliseconds> claim_idle_ms;
  std::optional<std::string> dlq_stream;
  std::vector<std::string> filter_subjects;

  EASEL_MEMBERS(stream, consumer_group, consumer, from_beginning, claim_idle_ms, dlq_stream,
                filter_subjects)
};

// A trigger's fields, as save_trigger takes them.
struct TriggerFields {
  static TriggerFields parse(const Json& json);

  std::string type;
  std::string workflow_id;
  std::optional<std::string> flow_id;
  bool active = false;
  bool dev_active = false;

  // Of a schedule.
  Json payload;
  std::string schedule;
  std::string timezone;
  std::string overlap;
  bool catch_up = false;

  // Of a queue's reader.
  std::string integration_id;
  TriggerSource source;
  std::size_t batch_size = 1;
  std::size_t max_bytes = 0;
  Milliseconds max_wait_ms{};
  std::int64_t concurrency = 1;
  std::int64_t max_attempts = 1;
  Milliseconds retry_delay_ms{};
  std::string commit_mode;

  // Of a failure trigger: the items whose failures set it off. Empty stands for all.
  std::vector<std::string> watch;

  EASEL_MEMBERS(type, workflow_id, flow_id, active, dev_active, payload, schedule, timezone,
                overlap, catch_up, integration_id, source, batch_size, max_bytes, max_wait_ms,
                concurrency, max_attempts, retry_delay_ms, commit_mode, watch)
};

// What starts a workflow or a flow by itself: a schedule, a queue, or a failure.
struct Trigger {
  const std::string& type() const { return fields->type; }
  bool reads_a_queue() const {
    return type() != "schedule" && type() != "internal" && type() != "failure";
  }
  bool is_on(Environment environment) const {
    return environment == Environment::production ? fields->active : fields->dev_active;
  }
  // Empty if it is attached to nothing.
  const std::string& target_id() const {
    return fields->flow_id ? *fields->flow_id : fields->workflow_id;
  }

  std::string id;
  std::string project_id;
  std::string name;
  Document<TriggerFields> fields;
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
  std::string blocking_error(const std::string& id, Environment environment);
  void set_blocking_error(const std::string& id, Environment environment,
                          const std::string& reason);

  std::optional<TriggerClock> clock(const std::string& id, Environment environment);
  void set_clock(const std::string& id, Environment environment,
                 const std::optional<TriggerClock>& clock);
};

}  // namespace easel
