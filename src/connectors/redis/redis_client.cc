#include "connectors/redis/redis_client.h"

#include <fcntl.h>
#include <hiredis/hiredis.h>

#include "base/limits.h"
#include "base/sockets.h"
#include "base/text.h"
#include "net/helper_thread.h"

namespace easel {
namespace {

using RedisHandle = std::shared_ptr<redisContext>;
using OwnedReply = std::unique_ptr<redisReply, decltype(&freeReplyObject)>;

Result<Json> read_reply(const redisReply& reply) {
  const std::string_view text = reply.str == nullptr ? "" : std::string_view(reply.str, reply.len);
  if (reply.type == REDIS_REPLY_ERROR) return fail("{}", text);
  if (reply.type == REDIS_REPLY_NIL) return nullptr;
  if (reply.type == REDIS_REPLY_INTEGER) return reply.integer;
  if (reply.type != REDIS_REPLY_ARRAY) return text;
  Json list = Json::array();
  for (const redisReply* element : std::span(reply.element, reply.elements))
    list.push_back(TRY(read_reply(*element)));
  return list;
}

// It blocks, above all in looking up the host's name.
Result<RedisHandle> open_connection(const RedisAddress& address) {
  const timeval timeout{.tv_sec = limits::connect_wait_max.count()};
  RedisHandle handle(address.is_socket()
                         ? redisConnectUnixWithTimeout(address.host.c_str(), timeout)
                         : redisConnectWithTimeout(address.host.c_str(), address.port, timeout),
                     redisFree);
  if (!handle || handle->err != 0)
    return fail("cannot connect to Redis at {}:{}: {}", address.host, address.port,
                handle ? handle->errstr : "no memory");
  // From here on the event loop does the waiting.
  fcntl(handle->fd, F_SETFL, O_NONBLOCK);
  handle->flags &= ~REDIS_BLOCK;
  return handle;
}

bool changes_the_connection(const std::string& name) {
  static constexpr std::array<std::string_view, 19> names = {
      "auth",       "client",       "discard",      "exec",        "hello", "monitor", "multi",
      "psubscribe", "psync",        "punsubscribe", "quit",        "reset", "select",  "ssubscribe",
      "subscribe",  "sunsubscribe", "sync",         "unsubscribe", "watch"};
  return std::ranges::count(names, to_lower(name)) > 0;
}

}  // namespace

class RedisClient::Connection {
 public:
  Connection(EventLoop& loop, RedisHandle handle)
      : handle_(std::move(handle)), watch_(loop, handle_->fd) {}

  Task<Result<std::vector<Result<Json>>>> run(std::vector<Command> commands) {
    is_running_ = true;
    for (const Command& command : commands) append(command);
    for (int is_sent = 0; is_sent == 0;) {
      if (redisBufferWrite(handle_.get(), &is_sent) != REDIS_OK) co_return lost();
      if (is_sent == 0) co_await watch_.until(Watch::For::writing);
    }
    std::vector<Result<Json>> replies;
    std::size_t bytes_read = 0;
    while (replies.size() < commands.size()) {
      void* reply = nullptr;
      if (redisGetReplyFromReader(handle_.get(), &reply) != REDIS_OK) co_return lost();
      if (reply != nullptr) {
        const OwnedReply owned(static_cast<redisReply*>(reply), freeReplyObject);
        replies.push_back(read_reply(*owned));
        continue;
      }
      if (bytes_read > limits::query_result_bytes_max)
        co_return fail("the reply passes query_result_bytes_max");
      co_await watch_.until(Watch::For::reading);
      // The reader drops each item of a list from its buffer, so that says little of the whole.
      const std::size_t buffered = handle_->reader->len;
      if (redisBufferRead(handle_.get()) != REDIS_OK) co_return lost();
      bytes_read += handle_->reader->len - std::min(buffered, handle_->reader->len);
    }
    is_running_ = false;
    co_return replies;
  }

  bool is_clean() const { return !is_running_; }
  bool is_alive() const { return is_quiet(handle_->fd); }

 private:
  void append(const Command& command) {
    std::vector<const char*> parts;
    std::vector<std::size_t> lengths;
    for (const std::string& part : command) {
      parts.push_back(part.data());
      lengths.push_back(part.size());
    }
    redisAppendCommandArgv(handle_.get(), static_cast<int>(parts.size()), parts.data(),
                           lengths.data());
  }

  Failure lost() const { return fail("the connection to Redis was lost: {}", handle_->errstr); }

  RedisHandle handle_;
  Watch watch_;
  bool is_running_ = false;
};

RedisClient::RedisClient(EventLoop& loop, const RedisAddress& address)
    : loop_(loop), pool_(loop, limits::connections_per_pool_default, [&loop, address] {
        return connect(loop, address);
      }) {}

RedisClient::~RedisClient() = default;

Task<Result<std::unique_ptr<RedisClient::Connection>>> RedisClient::connect(EventLoop& loop,
                                                                            RedisAddress address) {
  HelperThread thread(loop);
  RedisHandle handle = CO_TRY(co_await thread.run<RedisHandle>(
      [address](HelperThread::Abandoned) { return open_connection(address); }));
  auto connection = std::make_unique<Connection>(loop, std::move(handle));

  std::vector<Command> greeting;
  if (!address.password.empty()) {
    greeting.push_back(address.username.empty()
                           ? Command{"AUTH", address.password}
                           : Command{"AUTH", address.username, address.password});
  }
  if (!address.database.empty()) greeting.push_back({"SELECT", address.database});
  const std::vector<Result<Json>> replies = CO_TRY(co_await connection->run(std::move(greeting)));
  for (const Result<Json>& reply : replies) CO_TRY(reply);
  co_return connection;
}

Task<Result<std::vector<Result<Json>>>> RedisClient::run_all(std::vector<Command> commands) {
  const auto connection = CO_TRY(co_await pool_.acquire());
  co_return co_await connection->run(std::move(commands));
}

Task<Result<Json>> RedisClient::run(Command command) {
  if (changes_the_connection(command.at(0))) {
    co_return fail(
        "the command {} is unsupported, since connections are shared. For several steps at once, "
        "use eval.",
        to_lower(command.at(0)));
  }
  std::vector<Command> commands(1, command);
  co_return CO_TRY(
      co_await within(loop_, limits::kv_wait_max, "the command", run_all(std::move(commands))))
      .at(0);
}

Task<Result<>> RedisClient::ping() {
  Command command = {"PING"};
  CO_TRY(co_await run(std::move(command)));
  co_return Result<>();
}

}  // namespace easel
