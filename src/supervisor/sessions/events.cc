#include "supervisor/sessions/events.h"

#include <set>

namespace easel {

void Events::publish(const std::string& project_id, const Json& event) const {
  if (relay) relay(project_id, event);
  deliver(project_id, event);
}

void Events::deliver(const std::string& project_id, const Json& event) const {
  std::set<std::string> audiences = {with_steps};
  if (event.at("type") != "step") audiences.insert({"", text_member(event, "runId")});
  for (const std::string& run_id : audiences) {
    for (auto [entry, end] = handlers_.equal_range(run_id); entry != end; ++entry)
      entry->second(project_id, event);
  }
}

void Events::close() {
  is_closed_ = true;
  for (const auto& [run_id, handler] : handlers_) handler(every_project, {{"type", "closing"}});
}

}  // namespace easel
