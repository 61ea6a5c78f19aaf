#include "connectors/nats/shared_streams.h"

#include "base/crypto.h"
#include "base/limits.h"
#include "base/text.h"
#include "connectors/nats/nats_reader.h"

namespace easel {
namespace {

// A message's headers may hold what those of NATS cannot, so they travel together in this one.
constexpr const char* headers_header = "Easel-Headers";

// Users' names may hold what those of NATS cannot, too.
std::string token_for(const std::string& name) { return sha256_hex(name).substr(0, 32); }

NatsConsumers consumer_of(const QueueSource& located) {
  return {{located.group, located.subjects.front()}};
}

}  // namespace

SharedStreams::SharedStreams(const Json& settings)
    : name_(text_member(settings, "space")), replicas_(integer_member(settings, "replicas")) {}

std::string SharedStreams::subject_of(const std::string& stream) const {
  return name_ + "." + token_for(stream);
}

Result<> SharedStreams::ensure(NatsClient& client) const {
  TRY(client.ensure_stream(
      {{"name", name_},
       {"subjects", Json::array({name_ + ".*"})},
       {"num_replicas", replicas_},
       {"max_age", std::chrono::nanoseconds(limits::read_message_age_max).count()}}));
  return {};
}

Result<> SharedStreams::remake(NatsClient& client, QueueSource source) const {
  source.starts_at_beginning = true;
  return prepare(client, source);
}

Result<> SharedStreams::prepare(NatsClient& client, const QueueSource& source) const {
  TRY(ensure(client));
  TRY(prepare_consumers(client, locate(source)));
  return {};
}

Result<Lag> SharedStreams::lag(NatsClient& client, const QueueSource& source) const {
  const QueueSource located = locate(source);
  return nats_reader::lag(client, located, consumer_of(located));
}

Result<> SharedStreams::remove(NatsClient& client, const Message& message,
                               const Json& receipt) const {
  return client.remove(name_, parse_integer(text_member(receipt, "id")).value_or(0),
                       message.payload.text);
}

Result<> SharedStreams::drop(NatsClient& client) const {
  const Result<Json> dropped = client.call("STREAM.DELETE." + name_);
  if (dropped || dropped.error().code == ErrorCode::not_found) return {};
  return Failure(dropped.error());
}

Result<Json> SharedStreams::append(NatsClient& client, const Message& message,
                                   Instant deadline) const {
  const Message outgoing{subject_of(message.destination),
                         message.payload,
                         {{headers_header, to_base64(to_text(all_headers(message)))}}};
  Result<Json> receipt = client.publish(outgoing, deadline);
  if (!receipt && receipt.error().code == ErrorCode::not_found) {
    TRY(ensure(client));
    receipt = client.publish(outgoing, deadline);
  }
  TRY(receipt);
  if (const auto kept = stream_length_max(message))
    TRY(client.call("STREAM.PURGE." + name_, {{"filter", outgoing.destination}, {"keep", *kept}}));
  return Json{{"stream", message.destination}, {"id", to_text(receipt->at("seq"))}};
}

Result<std::vector<Delivery>> SharedStreams::fetch(NatsClient& client, const QueueSource& source,
                                                   const FetchRequest& request) const {
  const QueueSource located = locate(source);
  Result<std::vector<Delivery>> deliveries =
      nats_reader::fetch(client, located, consumer_of(located), request);
  if (!deliveries) {
    // If the group has to be made anew, NATS has lost its data, and all that it has now is unread.
    TRY(remake(client, source));
    return deliveries;
  }
  for (Delivery& delivery : *deliveries) {
    Json& meta = delivery.meta;
    delivery.fields.clear();
    const std::string headers =
        from_base64(text_member(meta["headers"], headers_header)).value_or("");
    merge_members(meta, {{"topic", source.stream},
                         {"offset", to_text(meta["offset"])},
                         {"headers", parse_json(headers).value_or(Json::object())}});
  }
  return deliveries;
}

QueueSource SharedStreams::locate(QueueSource source) const {
  source.group = token_for(token_for(source.stream) + source.group);
  source.subjects = {subject_of(source.stream)};
  source.stream = name_;
  source.is_own_group = true;
  return source;
}

}  // namespace easel
