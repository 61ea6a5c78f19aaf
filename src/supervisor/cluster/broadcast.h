#pragma once

#include <functional>
#include <string>

#include "supervisor/cluster/bus.h"

namespace easel {

// Sends events to all other nodes. Those of one iteration of the event loop share one message.
class Broadcast {
 public:
  using Handler = std::function<void(const std::string& topic, const Json& content)>;

  // The handler hears only of other nodes.
  Broadcast(EventLoop& loop, Bus& bus, const std::string& cluster_id, std::string node_id,
            Handler handler);

  void send(const char* topic, Json content = nullptr);
  void flush();

 private:
  Bus& bus_;
  std::string subject_;
  std::string node_id_;
  Json unsent_ = Json::array();
  Timer timer_;
};

}  // namespace easel
