#include "supervisor/sessions/events.h"

#include <set>

namespace easel {

ServerEvent ServerEvent::of(const Approval& approval) {
  ServerEvent event{.type = Type::approval,
                    .approval_id = approval.id,
                    .status = std::string(approval.status_name())};
  if (approval.is_gate()) {
    event.run_id = approval.run_id;
    event.key = approval.gate.key;
  }
  if (!approval.decided_by.empty()) event.by = approval.decided_by;
  return event;
}

void Events::publish(const std::string& project_id, const ServerEvent& event) const {
  if (relay) relay(project_id, event);
  deliver(project_id, event);
}

void Events::deliver(const std::string& project_id, const ServerEvent& event) const {
  std::set<std::string> audiences = {with_steps};
  if (event.type != ServerEvent::Type::step) audiences.insert({"", event.run_id.value_or("")});
  for (const std::string& run_id : audiences) {
    for (auto [entry, end] = handlers_.equal_range(run_id); entry != end; ++entry)
      entry->second(project_id, event);
  }
}

void Events::close() {
  is_closed_ = true;
  for (const auto& [run_id, handler] : handlers_)
    handler(every_project, {ServerEvent::Type::closing});
}

}  // namespace easel
