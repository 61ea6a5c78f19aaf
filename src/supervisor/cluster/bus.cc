#include "supervisor/cluster/bus.h"

#include <mutex>
#include <vector>

#include "base/limits.h"
#include "base/log.h"

namespace easel {

// Takes messages from the library's threads to the loop, for as long as the Bus lives.
struct Bus::Mailbox : std::enable_shared_from_this<Mailbox> {
  Mailbox(EventLoop& event_loop, Bus& bus) : loop(event_loop), owner(&bus) {}

  void post(const std::string& subject, NatsMessage message) {
    const std::scoped_lock lock(mutex);
    if (owner == nullptr || unread >= limits::bus_backlog_max) return;
    ++unread;
    loop.post([self = shared_from_this(), subject, message = std::move(message)] {
      self->hand_over(subject, message);
    });
  }

  void hand_over(const std::string& subject, const NatsMessage& message) {
    --unread;
    if (owner == nullptr || !owner->handlers_.contains(subject)) return;
    try {
      owner->handlers_.at(subject)(message);
    } catch (const std::exception& error) {
      log::warn("A message from another node was dropped: {}", error.what());
    }
  }

  std::mutex mutex;
  EventLoop& loop;
  Bus* owner;  // only the loop's thread writes it
  std::atomic<std::size_t> unread = 0;
};

Bus::Bus(EventLoop& loop, Json settings)
    : settings_(std::move(settings)),
      mailbox_(std::make_shared<Mailbox>(loop, *this)),
      thread_(loop) {}

Bus::~Bus() {
  const std::scoped_lock lock(mailbox_->mutex);
  mailbox_->owner = nullptr;
  if (!handlers_.empty()) thread_.post([link = std::move(link_)] {});  // closing blocks too
}

void Bus::subscribe(const std::string& subject, Handler handler) {
  handlers_[subject] = std::move(handler);
}

void Bus::unsubscribe(const std::string& subject) {
  handlers_.erase(subject);
  thread_.post([link = link_, subject] {
    if (link->is_up()) link->client->unsubscribe(subject);
  });
}

Task<Result<>> Bus::connect() {
  std::vector<std::string> subjects;
  subjects.reserve(handlers_.size());
  for (const auto& [subject, handler] : handlers_) subjects.push_back(subject);
  return thread_.run<void>([link = link_, mailbox = mailbox_, settings = settings_,
                            subjects](HelperThread::Abandoned) -> Result<> {
    if (link->is_up()) return {};
    auto client = std::make_unique<NatsClient>(settings);
    TRY(client->connect());
    for (const std::string& subject : subjects)
      TRY(client->subscribe(subject, std::bind_front(&Mailbox::post, mailbox, subject)));
    link->client = std::move(client);
    return {};
  });
}

void Bus::send(std::string subject, std::string text, std::string reply_subject) {
  send({std::move(subject), Datum::of_text(std::move(text))}, std::move(reply_subject));
}

void Bus::send(Message message, std::string reply_subject) {
  if (link_->unsent >= limits::bus_backlog_max) return;
  ++link_->unsent;
  thread_.post([link = link_, message = std::move(message), reply = std::move(reply_subject)] {
    --link->unsent;
    if (link->is_up()) std::ignore = link->client->send(message, reply);
  });
}

Result<> check_nats(const ClusterSettings& cluster) {
  NatsClient client(cluster.nats_settings());
  Result<> reached = client.connect();
  if (reached) reached = client.check_jetstream();
  if (!reached) return fail("cluster.nats: {}", reached.error().message);
  return {};
}

}  // namespace easel
