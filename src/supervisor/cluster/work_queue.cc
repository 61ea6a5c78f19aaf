#include "supervisor/cluster/work_queue.h"

#include "base/id.h"
#include "base/limits.h"
#include "base/text.h"

namespace easel {
namespace {

using namespace std::chrono_literals;
using std::chrono::nanoseconds;

// The window only has to drop the duplicate that the Outbox publishes of a newly queued run. A
// longer one would delay the rebuilding of a queue that has been purged.
constexpr auto duplicate_window = 10s;
constexpr auto passing_delay = 100ms;

// The name includes the stream's stamp, so that a late acknowledgement for a lost stream cannot
// settle a message of its replacement.
std::string consumer_of(const Lane& lane, const std::string& stamp) {
  return fmt::format("{}_{}", lane.name(), stamp);
}

Result<> ensure_consumer(NatsClient& client, const std::string& stream, const Lane& lane,
                         const std::string& stamp) {
  const std::string name = consumer_of(lane, stamp);
  const Result<Json> existing = client.call(fmt::format("CONSUMER.INFO.{}.{}", stream, name));
  if (existing) return {};
  if (existing.error().code != ErrorCode::not_found) return Failure(existing.error());
  const Json config = {
      {"durable_name", name},     {"filter_subject", stream + "." + lane.name()},
      {"ack_policy", "explicit"}, {"ack_wait", nanoseconds(limits::run_ack_wait).count()},
      {"max_ack_pending", -1},    {"max_waiting", limits::open_pulls_max}};
  TRY(client.call(fmt::format("CONSUMER.DURABLE.CREATE.{}.{}", stream, name),
                  {{"stream_name", stream}, {"config", config}}));
  return {};
}

}  // namespace

std::string Lane::name() const {
  return fmt::format("{}{}{}", name_of(environment), label.empty() ? "" : "-", label);
}

WorkQueue::WorkQueue(Bus& bus, std::string cluster_id, int replicas)
    : bus_(bus),
      stream_(fmt::format("easel_{}_runs", cluster_id)),
      inbox_("_INBOX." + new_id()),
      replicas_(replicas) {}

Task<Result<WorkQueue::State>> WorkQueue::prepare(std::vector<Lane> lanes) {
  CO_TRY(co_await bus_.connect());
  const Json config = {{"name", stream_},
                       {"description", to_hex(random_bytes(6))},
                       {"subjects", Json::array({stream_ + ".*"})},
                       {"retention", "workqueue"},
                       {"num_replicas", replicas_},
                       {"duplicate_window", nanoseconds(duplicate_window).count()}};
  const auto job = [config, lanes](NatsClient& client) -> Result<State> {
    const Json with_counts = {{"subjects_filter", ">"}};
    Result<Json> stream = client.ensure_stream(config, with_counts);
    // Another node may just have made it.
    if (!stream) stream = client.ensure_stream(config, with_counts);
    const Json info = TRY(std::move(stream));
    State state{text_member(member(info, "config"), "description")};
    for (const auto& [subject, count] : member(member(info, "state"), "subjects").items())
      state.messages[std::string(split_once(subject, '.').second)] = count.get<std::int64_t>();
    for (const Lane& lane : lanes)
      TRY(ensure_consumer(client, text_member(config, "name"), lane, state.stamp));
    return state;
  };
  State state = CO_TRY(co_await bus_.run<State>(job));
  if (!lanes.empty()) stamp_ = state.stamp;
  co_return state;
}

// Taking a run raises its fence by one, so a running run's message has the fence from before.
Message WorkQueue::message_for(const RunRecord& run) const {
  const std::int64_t fence = run.status == RunRecord::Status::running ? run.fence - 1 : run.fence;
  const std::string text = fmt::format("{}/{}", run.id, fence);
  return {stream_ + "." + Lane{run.environment, run.node_label}.name(),
          Datum::of_text(text),
          {{"Nats-Msg-Id", text}}};
}

void WorkQueue::publish(const RunRecord& run) { bus_.send(message_for(run)); }

Task<Result<>> WorkQueue::publish_confirmed(const std::vector<RunRecord>& runs) {
  std::vector<Message> messages;
  messages.reserve(runs.size());
  for (const RunRecord& run : runs) messages.push_back(message_for(run));
  return bus_.run<void>([messages = std::move(messages)](NatsClient& client) -> Result<> {
    for (const Message& message : messages)
      TRY(client.publish(message, Clock::now() + limits::connect_wait_max));
    return {};
  });
}

void WorkQueue::listen(std::function<void(QueuedRun)> on_message) {
  bus_.subscribe(inbox_, [on_message = std::move(on_message)](const NatsMessage& message) {
    if (message.reply.empty()) return;  // the server's word that a pull has ended
    const auto [run_id, fence] = split_once(message.data, '/');
    on_message({std::string(run_id), parse_integer(fence).value_or(0),
                std::string(split_once(message.subject, '.').second), message.reply});
  });
}

void WorkQueue::pull(const Lane& lane, std::size_t count, Clock::duration wait) {
  bus_.send(fmt::format("$JS.API.CONSUMER.MSG.NEXT.{}.{}", stream_, consumer_of(lane, stamp_)),
            to_text({{"batch", count}, {"expires", nanoseconds(wait).count()}}), inbox_);
}

void WorkQueue::pass_on(const QueuedRun& run) {
  bus_.send(run.receipt, "-NAK " + to_text({{"delay", nanoseconds(passing_delay).count()}}));
}

}  // namespace easel
