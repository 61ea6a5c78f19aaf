#pragma once

#include "connectors/kv/key_value_store.h"
#include "connectors/pool.h"

namespace easel {

struct RedisAddress {
  bool is_socket() const { return host.starts_with('/'); }

  std::string host;
  int port = 0;
  std::string username;
  std::string password;
  std::string database;
};

// A pool of connections to one Redis server.
class RedisClient {
 public:
  RedisClient(EventLoop& loop, const RedisAddress& address);
  ~RedisClient();

  // Sends them all before it waits for the first reply.
  Task<Result<std::vector<Result<Json>>>> run_all(std::vector<Command> commands);
  // Refuses a command that would change the connection for its next user.
  Task<Result<Json>> run(Command command);
  Task<Result<>> ping();

 private:
  class Connection;
  static Task<Result<std::unique_ptr<Connection>>> connect(EventLoop& loop, RedisAddress address);

  EventLoop& loop_;
  Pool<Connection> pool_;
};

}  // namespace easel
