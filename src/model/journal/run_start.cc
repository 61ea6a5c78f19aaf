#include "model/journal/run_start.h"

#include "base/clock.h"
#include "base/id.h"

namespace easel {

RunStart RunStart::of(Json input, RunSource trigger) {
  RunStart start{.input = std::move(input), .trigger = std::move(trigger)};
  start.events.push_back(new_event(start.trigger.source));
  return start;
}

Json new_event(const std::string& source) {
  return {{"id", new_id()}, {"receivedAt", to_iso(wall_time())}, {"source", source}};
}

}  // namespace easel
