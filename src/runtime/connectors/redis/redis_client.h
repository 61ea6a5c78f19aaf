#pragma once

#include "runtime/connectors/kv/key_value_store.h"
#include "runtime/connectors/pool.h"

namespace easel {

struct RedisAddress {
  bool is_socket() const { return host.starts_with('/'); }

  std::string host;
  int port = 0;
  std::string username;
  std::string password;
  std::string database;
  bool uses_tls = false;
};

// A pool of connections to one Redis server.
class RedisClient {
 public:
  RedisClient(EventLoop& loop, RedisAddress address);
  ~RedisClient();

  // Sends them all before it waits for the first reply.
  Task<Result<std::vector<Result<Json>>>> run_all(std::vector<Command> commands);
  // Refuses a command that would change the connection for its next user.
  Task<Result<Json>> run(Command command);
  // Fails unless the server is one that takes every key's writes.
  Task<Result<>> test();

 private:
  class Connection;
  Task<Result<std::unique_ptr<Connection>>> connect();
  Task<Result<std::vector<Result<Json>>>> run_once(const std::vector<Command>& commands);

  EventLoop& loop_;
  RedisAddress address_;
  // Counts the times that the address was found to have led to a replica. Older connections go.
  std::uint64_t failovers_ = 0;
  Pool<Connection> pool_;
};

// From a reply in which names and values alternate.
Json pairs_to_object(const Json& names_and_values);

}  // namespace easel
