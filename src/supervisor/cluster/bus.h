#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>

#include "base/net/helper_thread.h"
#include "runtime/connectors/nats/nats_client.h"
#include "supervisor/settings/cluster_settings.h"

namespace easel {

// Blocks until NATS has answered. For commands.
Result<> check_nats(const ClusterSettings& cluster);

// A node's connection to NATS, which never blocks the event loop. Messages may be lost in either
// direction, so each user must be able to recover from the store.
class Bus {
 public:
  using Handler = std::function<void(NatsMessage)>;

  Bus(EventLoop& loop, Json settings);
  Bus(const Bus&) = delete;
  Bus& operator=(const Bus&) = delete;
  ~Bus();

  // The subscription takes effect at the next connection. The handler is called on the loop.
  void subscribe(const std::string& subject, Handler handler);
  void unsubscribe(const std::string& subject);

  // Does nothing while it is connected.
  Task<Result<>> connect();
  void send(std::string subject, std::string text, std::string reply_subject = "");
  void send(Message message, std::string reply_subject = "");

  // The job runs on another thread, after all that has been sent. It must own what it uses.
  template <class T>
  Task<Result<T>> run(std::function<Result<T>(NatsClient&)> job) {
    return thread_.run<T>([link = link_, job = std::move(job)](HelperThread::Abandoned) {
      return link->is_up() ? job(*link->client) : fail("NATS: the connection is lost");
    });
  }

 private:
  // Belongs to the helper thread.
  struct Link {
    bool is_up() const { return client && client->is_connected(); }

    std::unique_ptr<NatsClient> client;
    std::atomic<std::size_t> unsent = 0;
  };
  struct Mailbox;

  Json settings_;
  std::map<std::string, Handler> handlers_;
  std::shared_ptr<Link> link_ = std::make_shared<Link>();
  std::shared_ptr<Mailbox> mailbox_;
  HelperThread thread_;
};

}  // namespace easel
