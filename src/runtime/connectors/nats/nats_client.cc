#include "runtime/connectors/nats/nats_client.h"

#include <nats/nats.h>
#include <sys/mman.h>

#include <map>

#include "base/crypto.h"
#include "base/id.h"
#include "base/limits.h"
#include "base/net/http_message.h"
#include "base/net/trust.h"
#include "base/text.h"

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

// After a timeout the network may be dropping this connection's packets, which the library's own
// pings would take minutes to notice. The next call makes a new one.
natsStatus closing_on_timeout(natsConnection* connection, natsStatus status) {
  if (status == NATS_TIMEOUT) natsConnection_Close(connection);
  return status;
}

Result<> configure(natsOptions* options, const Json& settings, Descriptor& credentials_file) {
  std::vector<std::string> servers = nats_servers(settings);
  // The library looks at no scheme, and would send the password in clear.
  const auto names_tls = [](const std::string& url) { return to_lower(url).starts_with("tls://"); };
  const bool is_secure = flag_member(settings, "tls") || std::ranges::any_of(servers, names_tls);
  std::vector<const char*> pointers;
  pointers.reserve(servers.size());
  for (const std::string& server : servers) pointers.push_back(server.c_str());
  TRY(succeeded(
      natsOptions_SetServers(options, pointers.data(), static_cast<int>(pointers.size()))));
  natsOptions_SetName(options, "easel");
  natsOptions_SetAllowReconnect(options, false);
  natsOptions_SetSendAsap(options, true);
  natsOptions_SetWriteDeadline(options, Milliseconds(limits::connect_wait_max).count());
  natsOptions_SetTimeout(options, Milliseconds(limits::connect_wait_max).count());

  const auto setting = [&](const char* name) { return text_member(settings, name).c_str(); };
  if (is_secure) {
    TRY(succeeded(natsOptions_SetSecure(options, true)));
    TRY(succeeded(
        natsOptions_LoadCATrustedCertificates(options, trusted_certificates_file().c_str())));
  }
  if (*setting("token") != '\0') TRY(succeeded(natsOptions_SetToken(options, setting("token"))));
  if (*setting("user") != '\0')
    TRY(succeeded(natsOptions_SetUserInfo(options, setting("user"), setting("pass"))));
  const std::string& credentials = text_member(settings, "creds");
  if (credentials.empty()) return {};
  // The library takes credentials only as a file, so they go into one that is never on a disk.
  credentials_file = Descriptor(memfd_create("creds", MFD_CLOEXEC));
  if (!write_all(credentials_file, credentials))
    return fail_with_errno("cannot hold the NATS credentials");
  return succeeded(natsOptions_SetUserCredentialsFromFiles(
      options, fmt::format("/proc/self/fd/{}", credentials_file.get()).c_str(), nullptr));
}

Result<Owned<natsMsg, natsMsg_Destroy>> compose(const Message& message,
                                                const char* reply_subject = nullptr) {
  // The library would write it into the protocol as it is.
  if (std::ranges::any_of(message.destination, [](char c) { return c == ' ' || is_control(c); }))
    return fail("a NATS subject has no spaces or line breaks");
  natsMsg* raw = nullptr;
  const std::string& payload = message.payload.text;
  TRY(succeeded(natsMsg_Create(&raw, message.destination.c_str(), reply_subject, payload.data(),
                               static_cast<int>(payload.size()))));
  Owned<natsMsg, natsMsg_Destroy> outgoing(raw);
  Json headers = message.headers;
  if (const Json& id = member(message.options, "msgId"); !id.is_null() && id != "")
    headers["Nats-Msg-Id"] = plain_text(id);
  for (const auto& [name, value] : headers.items()) {
    TRY(check_header(name, plain_text(value)));
    TRY(succeeded(natsMsgHeader_Set(raw, name.c_str(), plain_text(value).c_str())));
  }
  for (const auto& [name, value] : message.fields)
    TRY(succeeded(natsMsgHeader_Add(raw, name.c_str(), value.c_str())));
  return outgoing;
}

NatsMessage read(natsMsg* message) {
  const char* reply = natsMsg_GetReply(message);
  NatsMessage result{
      natsMsg_GetSubject(message), reply == nullptr ? "" : reply,
      std::string(std::string_view(natsMsg_GetData(message), natsMsg_GetDataLength(message)))};
  const char** names = nullptr;
  int count = 0;
  natsMsgHeader_Keys(message, &names, &count);
  for (const char* name : std::span(names, count)) {
    const char** values = nullptr;
    int value_count = 0;
    natsMsgHeader_Values(message, name, &values, &value_count);
    for (const char* value : std::span(values, value_count))
      result.header_lines.emplace_back(name, value == nullptr ? "" : value);
    result.headers[name] = value_count > 0 && values[0] != nullptr ? values[0] : "";
    std::free(static_cast<void*>(values));
  }
  std::free(static_cast<void*>(names));
  return result;
}

// The server ends a pull with a status. 404 and 408 only say that it has no more.
Result<> check_pull_status(const NatsMessage& message) {
  const std::string& status = text_member(message.headers, "Status");
  if (status.empty() || status == "404" || status == "408") return {};
  return fail("NATS refuses to give messages: {} {}", status,
              text_member(message.headers, "Description"));
}

}  // namespace

std::vector<std::string> nats_servers(const Json& settings) {
  std::vector<std::string> servers;
  for (const std::string_view server : split(text_member(settings, "servers"), ',')) {
    if (!trim(server).empty()) servers.emplace_back(trim(server));
  }
  return servers;
}

struct NatsClient::Handles {
  Owned<natsConnection, natsConnection_Destroy> connection;
  Owned<jsCtx, jsCtx_Destroy> streams;
  std::map<std::string, Owned<natsSubscription, natsSubscription_Destroy>> subscriptions;
};

NatsClient::NatsClient(Json settings)
    : settings_(std::move(settings)), handles_(std::make_unique<Handles>()) {}

NatsClient::~NatsClient() = default;

bool NatsClient::is_connected() const {
  return handles_->connection &&
         natsConnection_Status(handles_->connection.get()) == NATS_CONN_STATUS_CONNECTED;
}

Result<> NatsClient::connect() {
  natsOptions* raw_options = nullptr;
  TRY(succeeded(natsOptions_Create(&raw_options)));
  const Owned<natsOptions, natsOptions_Destroy> options(raw_options);
  TRY(configure(raw_options, settings_, credentials_file_));
  natsConnection* connection = nullptr;
  TRY(succeeded(natsConnection_Connect(&connection, raw_options)));
  handles_->connection.reset(connection);
  jsCtx* streams = nullptr;
  TRY(succeeded(natsConnection_JetStream(&streams, connection, nullptr)));
  handles_->streams.reset(streams);
  return {};
}

Result<> NatsClient::check_jetstream() {
  jsAccountInfo* info = nullptr;
  TRY(succeeded(js_GetAccountInfo(&info, handles_->streams.get(), nullptr, nullptr)));
  jsAccountInfo_Destroy(info);
  return {};
}

Result<Json> NatsClient::publish(const Message& message, Instant deadline) {
  const auto time_left = std::chrono::floor<Milliseconds>(deadline - Clock::now()).count();
  if (time_left <= 0) return fail("sendTimeoutMs passed before this message was sent");
  const auto outgoing = TRY(compose(message));
  jsPubOptions options;
  jsPubOptions_Init(&options);
  options.MaxWait = time_left;
  jsPubAck* raw_ack = nullptr;
  const natsStatus status = closing_on_timeout(
      handles_->connection.get(),
      js_PublishMsg(&raw_ack, handles_->streams.get(), outgoing.get(), &options, nullptr));
  const Owned<jsPubAck, jsPubAck_Destroy> ack(raw_ack);
  if (status == NATS_NO_RESPONDERS)
    return fail(ErrorCode::not_found, "no JetStream stream takes the subject {}",
                message.destination);
  if (status == NATS_TIMEOUT)
    return with_unknown_outcome(fail("the broker's confirmation timed out (sendTimeoutMs)"));
  if (Result<> confirmed = succeeded(status); !confirmed) {
    // NATS_ERR is the server's own refusal.
    confirmed.error().may_have_happened = status != NATS_ERR && status != NATS_MAX_PAYLOAD;
    return Failure(confirmed.error());
  }
  return Json{{"stream", ack->Stream}, {"seq", ack->Sequence}, {"duplicate", ack->Duplicate}};
}

Result<std::string> NatsClient::request(const std::string& subject, const std::string& body) {
  natsMsg* raw = nullptr;
  const natsStatus status =
      natsConnection_RequestString(&raw, handles_->connection.get(), subject.c_str(), body.c_str(),
                                   Milliseconds(limits::connect_wait_max).count());
  const Owned<natsMsg, natsMsg_Destroy> reply(raw);
  if (status == NATS_NO_RESPONDERS)
    return fail(ErrorCode::unavailable, "NATS: nothing answers there. Is JetStream on?");
  TRY(succeeded(closing_on_timeout(handles_->connection.get(), status)));
  return read(raw).data;
}

Result<Json> NatsClient::call(const std::string& operation, const Json& arguments) {
  const std::string body = arguments.is_null() ? "" : to_text(arguments);
  Json reply = TRY(parse_json(TRY(request("$JS.API." + operation, body))));
  if (!reply.contains("error")) return reply;
  return fail(
      integer_member(reply["error"], "code") == 404 ? ErrorCode::not_found : ErrorCode::failed,
      "NATS: {}", text_member(reply["error"], "description"));
}

Result<Json> NatsClient::ensure_stream(const Json& config, const Json& info_arguments) {
  const std::string& name = text_member(config, "name");
  Result<Json> existing = call("STREAM.INFO." + name, info_arguments);
  if (existing || existing.error().code != ErrorCode::not_found) return existing;
  return call("STREAM.CREATE." + name, config);
}

// The payload is compared first, since a stream that is made anew counts from 1 again.
Result<> NatsClient::remove(const std::string& stream, std::int64_t sequence,
                            std::string_view payload) {
  const Json which = {{"seq", sequence}};
  const Result<Json> found = call("STREAM.MSG.GET." + stream, which);
  if (!found)
    return found.error().code == ErrorCode::not_found ? Result<>() : Failure(found.error());
  if (text_member(member(*found, "message"), "data") == to_base64(payload))
    TRY(call("STREAM.MSG.DELETE." + stream, which));
  return {};
}

Result<> NatsClient::send(const Message& message, const std::string& reply_subject) {
  const auto outgoing =
      TRY(compose(message, reply_subject.empty() ? nullptr : reply_subject.c_str()));
  return succeeded(natsConnection_PublishMsg(handles_->connection.get(), outgoing.get()));
}

Result<> NatsClient::flush() {
  natsConnection* connection = handles_->connection.get();
  return succeeded(closing_on_timeout(
      connection,
      natsConnection_FlushTimeout(connection, Milliseconds(limits::connect_wait_max).count())));
}

Result<> NatsClient::subscribe(const std::string& subject, Handler handler) {
  const auto on_message = [](natsConnection*, natsSubscription*, natsMsg* message, void* closure) {
    (*static_cast<Handler*>(closure))(read(Owned<natsMsg, natsMsg_Destroy>(message).get()));
  };
  auto closure = std::make_unique<Handler>(std::move(handler));
  natsSubscription* subscription = nullptr;
  TRY(succeeded(natsConnection_Subscribe(&subscription, handles_->connection.get(), subject.c_str(),
                                         on_message, closure.get())));
  handles_->subscriptions[subject].reset(subscription);
  return succeeded(natsSubscription_SetOnCompleteCB(
      subscription, [](void* owned) { delete static_cast<Handler*>(owned); }, closure.release()));
}

void NatsClient::unsubscribe(const std::string& subject) { handles_->subscriptions.erase(subject); }

Result<std::vector<NatsMessage>> NatsClient::collect(const std::string& subject,
                                                     const std::string& body, std::size_t count,
                                                     Milliseconds wait) {
  const std::string inbox = "_INBOX." + new_id();
  natsSubscription* subscription = nullptr;
  TRY(succeeded(
      natsConnection_SubscribeSync(&subscription, handles_->connection.get(), inbox.c_str())));
  const Owned<natsSubscription, natsSubscription_Destroy> owner(subscription);
  TRY(succeeded(natsConnection_PublishRequestString(handles_->connection.get(), subject.c_str(),
                                                    inbox.c_str(), body.c_str())));

  std::vector<NatsMessage> messages;
  for (std::size_t bytes = 0; messages.size() < count && bytes < limits::run_input_bytes_max;) {
    natsMsg* raw = nullptr;
    // A consumer that is gone is silent too, so this timeout says nothing of the connection.
    TRY(succeeded(
        natsSubscription_NextMsg(&raw, subscription, (wait + limits::queue_poll_wait).count())));
    NatsMessage message = read(Owned<natsMsg, natsMsg_Destroy>(raw).get());
    if (message.reply.empty()) {
      if (messages.empty()) TRY(check_pull_status(message));
      break;
    }
    bytes += message.data.size();
    messages.push_back(std::move(message));
  }
  return messages;
}

}  // namespace easel
