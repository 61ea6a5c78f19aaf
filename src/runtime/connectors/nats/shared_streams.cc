#include "runtime/connectors/nats/shared_streams.h"

#include "base/crypto.h"
#include "base/limits.h"
#include "base/text.h"
#include "runtime/connectors/nats/nats_reader.h"

namespace easel {
namespace {

// A message's headers may hold what those of NATS cannot, so they travel together in this one.
constexpr const char* headers_header = "Easel-Headers";

// A user's name may hold characters that a NATS name cannot, so its digest is used.
std::string token_for(const std::string& name) { return sha256_hex(name).substr(0, 32); }

NatsConsumers consumer_of(const QueueSource& located) {
  return {{located.group, located.subjects.front()}};
}

Result<std::int64_t> count_on(NatsClient& client, const std::string& stream,
                              const std::string& subject) {
  const Json info = TRY(client.call("STREAM.INFO." + stream, {{"subjects_filter", subject}}));
  return integer_member(member(info.at("state"), "subjects"), subject);
}

// One message at a time, since after a purge NATS 2.9 forgets all that await an acknowledgement,
// and never sends those again. A long backlog goes over several sends.
Result<> trim_to(NatsClient& client, const std::string& stream, const std::string& subject,
                 std::int64_t kept) {
  std::int64_t count = TRY(count_on(client, stream, subject));
  for (std::size_t deleted = 0; count > kept && deleted < limits::queue_bulk_max;
       ++deleted, --count) {
    const Json oldest =
        TRY(client.call("STREAM.MSG.GET." + stream, {{"seq", 1}, {"next_by_subj", subject}}));
    // Count again, since another sender may be trimming too. The oldest message may then be within
    // the limit, or gone already.
    count = TRY(count_on(client, stream, subject));
    const Json deletion = {{"seq", oldest.at("message").at("seq")}, {"no_erase", true}};
    if (count > kept) std::ignore = client.call("STREAM.MSG.DELETE." + stream, deletion);
  }
  return {};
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
    TRY(trim_to(client, name_, outgoing.destination, *kept));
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
