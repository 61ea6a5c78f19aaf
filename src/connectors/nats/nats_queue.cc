#include <nats/nats.h>
#include <openssl/x509.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/files.h"
#include "base/limits.h"
#include "base/text.h"
#include "connectors/pool.h"
#include "connectors/queue/message_queue.h"
#include "connectors/variant.h"
#include "net/helper_thread.h"
#include "net/http_message.h"

namespace easel {
namespace {

template <class T, void (*Destroy)(T*)>
struct Destroyer {
  void operator()(T* object) const { Destroy(object); }
};

template <class T, void (*Destroy)(T*)>
using Owned = std::unique_ptr<T, Destroyer<T, Destroy>>;

Result<> succeeded(natsStatus status) {
  if (status == NATS_OK) return {};
  // The library's own text starts with a file and a line.
  const char* detail = nats_GetLastError(nullptr);
  const std::string_view said = detail == nullptr ? "" : trim(split_once(detail, ' ').second);
  return fail("NATS: {}", said.empty() ? natsStatus_GetText(status) : said);
}

// One connection, whose calls block. It never reconnects: the pool makes a new one.
class BlockingClient {
 public:
  explicit BlockingClient(Json settings) : settings_(std::move(settings)) {}

  bool is_connected() const {
    return connection_ && natsConnection_Status(connection_.get()) == NATS_CONN_STATUS_CONNECTED;
  }

  Result<> connect() {
    natsOptions* raw_options = nullptr;
    TRY(succeeded(natsOptions_Create(&raw_options)));
    const Owned<natsOptions, natsOptions_Destroy> options(raw_options);
    TRY(configure(raw_options));
    natsConnection* connection = nullptr;
    TRY(succeeded(natsConnection_Connect(&connection, raw_options)));
    connection_.reset(connection);
    jsCtx* streams = nullptr;
    TRY(succeeded(natsConnection_JetStream(&streams, connection, nullptr)));
    streams_.reset(streams);
    return {};
  }

  Result<> check_jetstream() {
    jsAccountInfo* info = nullptr;
    TRY(succeeded(js_GetAccountInfo(&info, streams_.get(), nullptr, nullptr)));
    jsAccountInfo_Destroy(info);
    return {};
  }

  Result<Json> publish(const Message& message, Instant deadline) {
    const auto time_left = std::chrono::floor<Milliseconds>(deadline - Clock::now()).count();
    if (time_left <= 0) return fail("sendTimeoutMs passed before this message was sent");
    const auto outgoing = TRY(compose(message));
    jsPubOptions options;
    jsPubOptions_Init(&options);
    options.MaxWait = time_left;
    jsPubAck* raw_ack = nullptr;
    const natsStatus status =
        js_PublishMsg(&raw_ack, streams_.get(), outgoing.get(), &options, nullptr);
    const Owned<jsPubAck, jsPubAck_Destroy> ack(raw_ack);
    if (status == NATS_NO_RESPONDERS)
      return fail("no JetStream stream takes the subject {}", message.destination);
    if (status == NATS_TIMEOUT) return fail("the broker's confirmation timed out (sendTimeoutMs)");
    TRY(succeeded(status));
    return Json{{"stream", ack->Stream}, {"seq", ack->Sequence}, {"duplicate", ack->Duplicate}};
  }

 private:
  Result<> configure(natsOptions* options) {
    std::vector<std::string> servers;
    for (const std::string_view server : split(text_member(settings_, "servers"), ',')) {
      if (!trim(server).empty()) servers.emplace_back(trim(server));
    }
    std::vector<const char*> pointers;
    pointers.reserve(servers.size());
    for (const std::string& server : servers) pointers.push_back(server.c_str());
    TRY(succeeded(
        natsOptions_SetServers(options, pointers.data(), static_cast<int>(pointers.size()))));
    natsOptions_SetName(options, "easel");
    natsOptions_SetAllowReconnect(options, false);
    natsOptions_SetTimeout(options, Milliseconds(limits::connect_wait_max).count());

    const auto setting = [this](const char* name) { return text_member(settings_, name).c_str(); };
    if (flag_member(settings_, "tls")) {
      TRY(succeeded(natsOptions_SetSecure(options, true)));
      TRY(succeeded(natsOptions_LoadCATrustedCertificates(options, X509_get_default_cert_file())));
    }
    if (*setting("token") != '\0') TRY(succeeded(natsOptions_SetToken(options, setting("token"))));
    if (*setting("user") != '\0')
      TRY(succeeded(natsOptions_SetUserInfo(options, setting("user"), setting("pass"))));
    const std::string& credentials = text_member(settings_, "creds");
    if (credentials.empty()) return {};
    // The library takes them only as a file. This one is never on a disk.
    credentials_file_ = Descriptor(memfd_create("creds", MFD_CLOEXEC));
    if (write(credentials_file_.get(), credentials.data(), credentials.size()) < 0)
      return fail_with_errno("cannot hold the NATS credentials");
    return succeeded(natsOptions_SetUserCredentialsFromFiles(
        options, fmt::format("/proc/self/fd/{}", credentials_file_.get()).c_str(), nullptr));
  }

  static Result<Owned<natsMsg, natsMsg_Destroy>> compose(const Message& message) {
    // The library would write it into the protocol as it is.
    if (std::ranges::any_of(message.destination, [](char c) { return c == ' ' || is_control(c); }))
      return fail("a NATS subject has no spaces or line breaks");
    natsMsg* raw = nullptr;
    const std::string& payload = message.payload.text;
    TRY(succeeded(natsMsg_Create(&raw, message.destination.c_str(), nullptr, payload.data(),
                                 static_cast<int>(payload.size()))));
    Owned<natsMsg, natsMsg_Destroy> outgoing(raw);
    Json headers = message.headers;
    if (const Json& id = member(message.options, "msgId"); !id.is_null() && id != "")
      headers["Nats-Msg-Id"] = plain_text(id);
    for (const auto& [name, value] : headers.items()) {
      TRY(check_header(name, plain_text(value)));
      TRY(succeeded(natsMsgHeader_Set(raw, name.c_str(), plain_text(value).c_str())));
    }
    return outgoing;
  }

  Json settings_;
  Descriptor credentials_file_;
  Owned<natsConnection, natsConnection_Destroy> connection_;
  Owned<jsCtx, jsCtx_Destroy> streams_;
};

class NatsConnection {
 public:
  static Task<Result<std::unique_ptr<NatsConnection>>> open(EventLoop& loop, Json settings) {
    auto connection = std::make_unique<NatsConnection>(loop, std::move(settings));
    CO_TRY(co_await connection->run<void>(
        [](BlockingClient& client, HelperThread::Abandoned) { return client.connect(); }));
    co_return connection;
  }

  NatsConnection(EventLoop& loop, Json settings)
      : thread_(loop), client_(std::make_shared<BlockingClient>(std::move(settings))) {}
  ~NatsConnection() {
    thread_.post([client = std::move(client_)] {});  // closing blocks too
  }

  template <class T>
  Task<Result<T>> run(std::function<Result<T>(BlockingClient&, HelperThread::Abandoned)> job) {
    is_running_ = true;
    Result<T> result =
        co_await thread_.run<T>([client = client_, job](HelperThread::Abandoned abandoned) {
          return job(*client, abandoned);
        });
    is_running_ = false;
    co_return result;
  }

  bool is_clean() const { return !is_running_; }
  bool is_alive() const { return client_->is_connected(); }

 private:
  HelperThread thread_;
  std::shared_ptr<BlockingClient> client_;
  bool is_running_ = false;
};

class NatsQueue : public MessageQueue {
 public:
  NatsQueue(EventLoop& loop, const Json& settings)
      : MessageQueue(loop, settings),
        pool_(loop, limits::connections_per_pool_default,
              [&loop, settings] { return NatsConnection::open(loop, settings); }) {}

  Task<Result<>> test() override {
    const auto connection = CO_TRY(co_await pool_.acquire());
    co_return co_await connection->run<void>(
        [](BlockingClient& client, HelperThread::Abandoned) { return client.check_jetstream(); });
  }

 private:
  Task<Result<Receipts>> deliver(std::vector<Message> messages) override {
    // A little early, so that the receipts of a batch that runs out of time are not lost with it.
    const Instant deadline = Clock::now() + (timeout_ * 19 / 20);
    const auto connection = CO_TRY(co_await pool_.acquire());
    const auto job = [messages = std::move(messages), deadline](BlockingClient& client,
                                                                HelperThread::Abandoned abandoned) {
      Receipts receipts;
      for (std::size_t i = 0; i < messages.size() && !abandoned; ++i)
        receipts.push_back(client.publish(messages[i], deadline));
      return Result<Receipts>(std::move(receipts));
    };
    co_return co_await connection->run<Receipts>(job);
  }

  Pool<NatsConnection> pool_;
};

Result<> check(const Json& settings) {
  return trim(replace_all(text_member(settings, "servers"), ",", "")).empty()
             ? invalid("servers: is required")
             : Result<>();
}

}  // namespace

Variant nats_variant() {
  return {
      .group = Group::queue,
      .name = "NATS",
      .settings = {required("servers", shape::text(), "With commas between them."),
                   optional("tls", shape::boolean()), optional("token", shape::text()),
                   optional("user", shape::text()), optional("pass", shape::text()),
                   optional("creds", shape::text(), "The content of a credentials file."),
                   timeout_setting("sendTimeoutMs"), optional("dlqSubject", shape::text()).hidden(),
                   optional("monitoringEndpoint", shape::text()).hidden(),
                   optional("account", shape::text()).hidden()},
      .make = make_connector<NatsQueue>,
      .check = check};
}

}  // namespace easel
