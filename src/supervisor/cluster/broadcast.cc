#include "supervisor/cluster/broadcast.h"

#include "base/limits.h"

namespace easel {

News::News(EventLoop& loop, Bus& bus, const std::string& cluster_id, std::string node_id,
           Handler handler)
    : bus_(bus),
      subject_(fmt::format("easel_{}_news", cluster_id)),
      node_id_(std::move(node_id)),
      timer_(loop) {
  bus.subscribe(subject_, [this, handler = std::move(handler)](const NatsMessage& message) {
    const Json news = parse_json(message.data).value_or(Json());
    if (text_member(news, "from") == node_id_) return;
    for (const Json& item : member(news, "items")) handler(plain_text(item.at(0)), item.at(1));
  });
}

void News::tell(const char* topic, Json content) {
  unsent_.push_back(Json::array({topic, std::move(content)}));
  if (unsent_.size() >= limits::bus_batch_max) return flush();
  if (!timer_.is_set()) timer_.after({}, [this] { flush(); });
}

void News::flush() {
  if (unsent_.empty()) return;
  bus_.send(subject_,
            to_text({{"from", node_id_}, {"items", std::exchange(unsent_, Json::array())}}));
}

}  // namespace easel
