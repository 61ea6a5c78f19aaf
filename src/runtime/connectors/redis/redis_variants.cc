#include "base/limits.h"
#include "base/net/url.h"
#include "base/text.h"
#include "runtime/connectors/queue/message_queue.h"
#include "runtime/connectors/redis/redis_reader.h"
#include "runtime/connectors/variant.h"

namespace easel {
namespace {

constexpr int default_port = 6379;

Result<RedisAddress> read_address(const Json& settings) {
  if (!uses_url(settings)) {
    const Json& database = member(settings, "database");
    return RedisAddress{text_member(settings, "host"),
                        static_cast<int>(number_setting(settings, "port", default_port)),
                        text_member(settings, "username"),
                        text_member(settings, "password"),
                        database.is_null() ? "" : plain_text(database),
                        flag_member(settings, "useSSL")};
  }
  const std::optional<ServerUrl> url =
      parse_server_url(std::string(trim(text_member(settings, "url"))));
  if (!url || (url->scheme != "redis" && url->scheme != "rediss"))
    return invalid_field("url", "is not a Redis URL such as redis://user:password@host:6379/0");
  return RedisAddress{
      url->host,           url->port.value_or(default_port),
      url->user,           url->password,
      url->path.substr(1), url->scheme == "rediss" || flag_member(settings, "useSSL")};
}

Result<> check(const Json& settings) {
  TRY(check_source(settings, {"host"}));
  if (!std::ranges::all_of(TRY(read_address(settings)).database, is_digit))
    return invalid_field("database", "must be a number, such as 0");
  return {};
}

bool names_a_path(const Json& settings) {
  return read_address(settings).value_or(RedisAddress()).is_socket();
}

class RedisKv : public KeyValueStore {
 public:
  RedisKv(EventLoop& loop, const Json& settings) : client_(loop, read_address(settings).value()) {}

  Task<Result<>> test() override { return client_.test(); }
  Task<Result<Json>> run(Command command) override { return client_.run(std::move(command)); }

 private:
  RedisClient client_;
};

Command append_command(const Message& message) {
  Command command = {"XADD", message.destination};
  if (const auto kept = stream_length_max(message))
    command.insert(command.end(), {"MAXLEN", std::to_string(*kept)});
  command.emplace_back("*");
  for (const auto& [name, value] : message.fields) command.insert(command.end(), {name, value});
  if (!message.fields.empty()) return command;

  const Datum& payload = message.payload;
  const Json fields =
      payload.type == Datum::Type::json ? parse_json(payload.text).value_or(Json()) : Json();
  // An entry must have a field, so an empty object goes as other payloads do.
  if (!fields.is_object() || fields.empty()) command.insert(command.end(), {"data", payload.text});
  if (!fields.is_object()) return command;
  for (const auto& [name, value] : fields.items())
    command.insert(command.end(), {name, Datum::of_revived(value).text});
  return command;
}

class RedisQueue : public MessageQueue {
 public:
  RedisQueue(EventLoop& loop, const Json& settings)
      : MessageQueue(loop, settings), client_(loop, read_address(settings).value()) {}

  Task<Result<>> test() override { return client_.test(); }
  Task<Result<Json>> run(Command command) override { return client_.run(std::move(command)); }

  Task<Result<>> prepare(QueueSource source) override {
    return redis_reader::prepare(client_, std::move(source));
  }

  Task<Result<std::vector<Delivery>>> fetch(QueueSource source, FetchRequest request) override {
    // A poll that hangs is given up soon, so that the next one gets a new connection.
    return within(loop_, request.wait + limits::connect_wait_max, "reading the stream",
                  redis_reader::fetch(client_, std::move(source), request));
  }

  Task<Result<>> acknowledge(QueueSource source, std::vector<std::string> receipts) override {
    return redis_reader::acknowledge(client_, std::move(source), std::move(receipts));
  }

  Task<Result<>> remove(Message message, Json receipt) override {
    Command command = {"XDEL", message.destination, text_member(receipt, "id")};
    CO_TRY(co_await client_.run(std::move(command)));
    co_return Result<>();
  }

  Task<Result<Lag>> lag(QueueSource source) override {
    return redis_reader::lag(client_, std::move(source));
  }

 private:
  Task<Result<Receipts>> deliver(std::vector<Message> messages) override {
    std::vector<Command> commands;
    commands.reserve(messages.size());
    for (const Message& message : messages) commands.push_back(append_command(message));
    Receipts receipts = CO_TRY(co_await client_.run_all(std::move(commands)));
    for (std::size_t i = 0; i < receipts.size(); ++i) {
      if (receipts[i])
        receipts[i] = Json{{"stream", messages[i].destination}, {"id", *receipts[i]}};
    }
    co_return receipts;
  }

  RedisClient client_;
};

std::vector<Field> redis_settings() {
  return {source_setting(),
          optional("url", schema::text()),
          optional("host", schema::text()),
          port_setting(default_port),
          optional("username", schema::text()),
          optional("password", schema::text()),
          optional("database", schema::either({schema::text(), schema::integer()}), "Its number."),
          optional("useSSL", schema::boolean(), "As rediss:// does. It checks the certificate.")};
}

}  // namespace

Variant redis_kv_variant() {
  return {.group = Group::kv,
          .name = "Redis",
          .settings = redis_settings(),
          .make = make_connector<RedisKv>,
          .check = check,
          .names_a_path = names_a_path,
          .unread = unread_by_source};
}

Variant redis_queue_variant() {
  Variant variant = redis_kv_variant();
  variant.group = Group::queue;
  variant.settings.push_back(timeout_setting("sendTimeoutMs"));
  variant.make = make_connector<RedisQueue>;
  return variant;
}

}  // namespace easel
