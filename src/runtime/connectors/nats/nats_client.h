#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "base/files.h"
#include "runtime/connectors/queue/message_queue.h"

namespace easel {

struct NatsMessage {
  std::string subject;
  std::string reply;
  std::string data;
  Json headers = Json::object();  // the first value of each
  std::vector<NamedText> header_lines;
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
  // An operation of JetStream's API. What does not exist fails as `not_found`.
  Result<Json> call(const std::string& operation, const Json& arguments = nullptr);
  // Makes the stream unless it is there, and gives its description, as STREAM.INFO does.
  Result<Json> ensure_stream(const Json& config, const Json& info_arguments = nullptr);

  // Deletes a stream's message, if that number still belongs to this payload.
  Result<> remove(const std::string& stream, std::int64_t sequence, std::string_view payload);

  // Waits for no confirmation.
  Result<> send(const Message& message, const std::string& reply_subject);
  // Waits until the server has all that was sent.
  Result<> flush();
  // The handler is called on a thread of the library's, even just after this client has gone.
  using Handler = std::function<void(NatsMessage)>;
  Result<> subscribe(const std::string& subject, Handler handler);
  void unsubscribe(const std::string& subject);

  // Sends a pull request, and gathers what it brings.
  Result<std::vector<NatsMessage>> collect(const std::string& subject, const std::string& body,
                                           std::size_t count, Milliseconds wait);

 private:
  struct Handles;

  Json settings_;
  Descriptor credentials_file_;
  std::unique_ptr<Handles> handles_;
};

// The addresses in the setting `servers`.
std::vector<std::string> nats_servers(const Json& settings);

}  // namespace easel
