#include "supervisor/cluster/broadcast.h"

#include "base/limits.h"

namespace easel {

Broadcast::Broadcast(EventLoop& loop, Bus& bus, const std::string& cluster_id, std::string node_id,
                     Handler handler)
    : bus_(bus),
      subject_(fmt::format("easel_{}_news", cluster_id)),
      node_id_(std::move(node_id)),
      timer_(loop) {
  bus.subscribe(subject_, [this, handler = std::move(handler)](const NatsMessage& received) {
    const Json message = parse_json(received.data).value_or(Json());
    if (text_member(message, "from") == node_id_) return;
    for (const Json& item : member(message, "items")) handler(plain_text(item.at(0)), item.at(1));
  });
}

void Broadcast::send(const char* topic, Json content) {
  unsent_.push_back(Json::array({topic, std::move(content)}));
  if (unsent_.size() >= limits::bus_batch_max) return flush();
  if (!timer_.is_set()) timer_.after({}, [this] { flush(); });
}

void Broadcast::flush() {
  if (unsent_.empty()) return;
  bus_.send(subject_,
            to_text({{"from", node_id_}, {"items", std::exchange(unsent_, Json::array())}}));
}

}  // namespace easel
