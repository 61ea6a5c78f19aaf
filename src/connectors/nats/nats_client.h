#pragma once

#include <memory>
#include <string>
#include <vector>

#include "base/files.h"
#include "connectors/queue/message_queue.h"

namespace easel {

struct NatsMessage {
  std::string subject;
  std::string reply;
  std::string data;
  Json headers = Json::object();
};

// One connection, whose calls block. It never reconnects: the pool makes a new one.
class NatsClient {
 public:
  explicit NatsClient(Json settings);
  ~NatsClient();

  bool is_connected() const;
  Result<> connect();
  Result<> check_jetstream();

  // Gives JetStream's receipt.
  Result<Json> publish(const Message& message, Instant deadline);
  Result<std::string> request(const std::string& subject, const std::string& body);
  // Sends a pull request, and gathers what it brings.
  Result<std::vector<NatsMessage>> collect(const std::string& subject, const std::string& body,
                                           std::size_t count, Milliseconds wait);

 private:
  struct Handles;

  Json settings_;
  Descriptor credentials_file_;
  std::unique_ptr<Handles> handles_;
};

}  // namespace easel
