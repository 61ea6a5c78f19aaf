#include "runtime/connectors/redis/redis_client.h"

#include <fcntl.h>
#include <hiredis/hiredis.h>

#include "base/limits.h"
#include "base/net/helper_thread.h"
#include "base/net/stream.h"
#include "base/sockets.h"
#include "base/text.h"

namespace easel {
namespace {

using Replies = std::vector<Result<Json>>;

struct Socket {
  Descriptor descriptor;
  TlsSession session;
};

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

// It blocks, above all in looking up the host's name. hiredis has TLS only from 1.0, so it just
// opens the socket, and later writes and reads the protocol.
Result<Socket> open_socket(const RedisAddress& address) {
  const auto cannot_connect = [&](std::string_view reason) {
    return fail("cannot connect to Redis at {}:{}: {}", address.host, address.port, reason);
  };
  const timeval timeout{.tv_sec = limits::connect_wait_max.count()};
  const std::unique_ptr<redisContext, decltype(&redisFree)> context(
      address.is_socket() ? redisConnectUnixWithTimeout(address.host.c_str(), timeout)
                          : redisConnectWithTimeout(address.host.c_str(), address.port, timeout),
      redisFree);
  if (!context || context->err != 0) return cannot_connect(context ? context->errstr : "no memory");
  // A Redis without TLS never answers a handshake. Half the timeout leaves time to say so before
  // the caller gives up.
  redisSetTimeout(context.get(), {.tv_sec = timeout.tv_sec / 2});
  if (!address.is_socket()) redisEnableKeepAlive(context.get());

  Socket socket{Descriptor(fcntl(context->fd, F_DUPFD_CLOEXEC, 0))};
  if (!socket.descriptor) return fail_with_errno("cannot connect to Redis");
  if (address.uses_tls) {
    Result<TlsSession> session = connect_tls(socket.descriptor.get(), address.host);
    if (!session) return cannot_connect(session.error().message);
    socket.session = std::move(*session);
  }
  // From here on the event loop does the waiting.
  fcntl(socket.descriptor.get(), F_SETFL, O_NONBLOCK);
  return socket;
}

void append_command(const Command& command, std::string& request) {
  std::vector<const char*> parts;
  std::vector<std::size_t> lengths;
  for (const std::string& part : command) {
    parts.push_back(part.data());
    lengths.push_back(part.size());
  }
  char* text = nullptr;
  const auto size =
      redisFormatCommandArgv(&text, static_cast<int>(parts.size()), parts.data(), lengths.data());
  if (size < 0) throw std::bad_alloc();
  request.append(text, size);
  redisFreeCommand(text);
}

// A primary that becomes a replica keeps its connections, and refuses commands like this. A refused
// command has had no effect.
bool is_from_a_replica(const Result<Json>& reply) {
  if (reply) return false;
  const std::string& message = reply.error().message;
  return message.contains("READONLY You can't write") || message.starts_with("MASTERDOWN") ||
         (message.starts_with("UNBLOCKED") && message.contains("state changed"));
}

std::vector<Command> handshake_for(const RedisAddress& address) {
  std::vector<Command> handshake;
  // A user with no password takes any. Without AUTH the connection would be the default user's.
  if (!address.username.empty() && (address.username != "default" || !address.password.empty())) {
    handshake.push_back({"AUTH", address.username, address.password});
  } else if (!address.password.empty()) {
    handshake.push_back({"AUTH", address.password});
  }
  if (!address.database.empty()) handshake.push_back({"SELECT", address.database});
  return handshake;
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
  Connection(const RedisClient& client, Socket socket)
      : client_(client),
        failovers_before_(client.failovers_),
        stream_(client.loop_, std::move(socket.descriptor), std::move(socket.session)) {}

  Task<Result<Replies>> run(const std::vector<Command>& commands) {
    is_running_ = true;
    std::string request;
    for (const Command& command : commands) append_command(command, request);
    for (std::string_view rest = request; !rest.empty();) {
      const std::optional<std::size_t> count = stream_.write(rest);
      if (!count) co_return lost();
      rest.remove_prefix(*count);
      if (*count == 0) co_await stream_.until_ready(Watch::For::writing);
    }

    Replies replies;
    for (std::size_t bytes_read = 0; replies.size() < commands.size();) {
      void* reply = nullptr;
      if (redisReaderGetReply(reader_.get(), &reply) != REDIS_OK)
        co_return fail("the server's answer is not Redis's: {}", reader_->errstr);
      if (reply != nullptr) {
        const OwnedReply owned(static_cast<redisReply*>(reply), freeReplyObject);
        replies.push_back(read_reply(*owned));
        continue;
      }
      if (bytes_read > limits::query_result_bytes_max)
        co_return with_unknown_outcome(fail("the reply passes query_result_bytes_max"));
      co_await stream_.until_ready(Watch::For::reading);
      bytes_read += CO_TRY(receive());
    }
    is_running_ = false;
    co_return replies;
  }

  bool is_clean() const { return !is_running_; }
  bool is_alive() const {
    return failovers_before_ == client_.failovers_ && is_quiet(stream_.descriptor());
  }

 private:
  static Failure lost() { return with_unknown_outcome(fail("the connection to Redis was lost")); }

  Result<std::size_t> receive() {
    std::array<char, 64 * limits::kib> bytes;
    const std::optional<std::size_t> count = stream_.read(bytes);
    if (!count) return lost();
    redisReaderFeed(reader_.get(), bytes.data(), *count);
    return *count;
  }

  const RedisClient& client_;
  std::uint64_t failovers_before_;
  Stream stream_;
  std::unique_ptr<redisReader, decltype(&redisReaderFree)> reader_{redisReaderCreate(),
                                                                   redisReaderFree};
  bool is_running_ = false;
};

RedisClient::RedisClient(EventLoop& loop, RedisAddress address)
    : loop_(loop),
      address_(std::move(address)),
      pool_(loop, limits::connections_per_pool_default, [this] { return connect(); }) {}

RedisClient::~RedisClient() = default;

Task<Result<std::unique_ptr<RedisClient::Connection>>> RedisClient::connect() {
  HelperThread thread(loop_);
  Socket socket = CO_TRY(co_await thread.run<Socket>(
      [address = address_](HelperThread::Abandoned) { return open_socket(address); }));
  auto connection = std::make_unique<Connection>(*this, std::move(socket));
  const std::vector<Command> handshake = handshake_for(address_);
  const Replies replies = CO_TRY(co_await connection->run(handshake));
  for (const Result<Json>& reply : replies) CO_TRY(reply);
  co_return connection;
}

Task<Result<Replies>> RedisClient::run_once(const std::vector<Command>& commands) {
  const auto connection = CO_TRY(co_await pool_.acquire());
  Replies replies = CO_TRY(co_await connection->run(commands));
  if (std::ranges::any_of(replies, is_from_a_replica)) ++failovers_;
  co_return replies;
}

Task<Result<Replies>> RedisClient::run_all(std::vector<Command> commands) {
  Replies replies = CO_TRY(co_await run_once(commands));
  if (!std::ranges::all_of(replies, is_from_a_replica)) co_return replies;
  // Try once more, since the host name may lead to the new primary by now.
  co_return co_await run_once(commands);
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

// Hosted servers deny INFO and ROLE to most users, but everybody may say HELLO.
Task<Result<>> RedisClient::test() {
  std::vector<Command> commands = {{"PING"}, {"HELLO", "2"}};
  const Replies replies = CO_TRY(co_await run_all(std::move(commands)));
  CO_TRY(replies[0]);
  const Json server = pairs_to_object(replies[1].value_or(Json::array()));
  if (text_member(server, "mode") == "cluster")
    co_return fail("this is a Redis Cluster, which Easel does not support. Use a single primary.");
  if (text_member(server, "mode") == "sentinel")
    co_return fail("this is a Redis Sentinel. Give the address of the primary.");
  if (text_member(server, "role") == "replica")
    co_return fail("this Redis is a replica, which takes no writes. Give the primary's address.");
  co_return Result<>();
}

Json pairs_to_object(const Json& names_and_values) {
  Json object = Json::object();
  for (std::size_t i = 0; i + 1 < names_and_values.size(); i += 2)
    object[plain_text(names_and_values[i])] = names_and_values[i + 1];
  return object;
}

}  // namespace easel
