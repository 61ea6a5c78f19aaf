#include "supervisor/cluster_migration/queue_move.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/limits.h"
#include "runtime/connectors/nats/nats_reader.h"
#include "runtime/connectors/nats/shared_streams.h"

namespace easel {
namespace {

class QueueMove {
 public:
  QueueMove(Database& from, const Json& settings, const QueueOwner& owner)
      : from_(from), owner_(owner), client_(settings), streams_(settings) {}

  Result<std::size_t> run() {
    TRY(client_.connect());
    TRY(streams_.drop(client_));  // of an attempt that failed
    for (const Row& row : from_.query("SELECT id FROM messages ORDER BY id"))
      TRY(copy_message(row.integer("id")));
    for (const Row& group : from_.query("SELECT * FROM consumers"))
      TRY(place_group(group.text("stream"), group.text("name"), group.integer("position")));
    return old_ids_.size();
  }

 private:
  Result<> copy_message(std::int64_t id) {
    const Row row =
        from_
            .query(
                "SELECT stream, CAST(payload AS TEXT) AS text, headers FROM messages WHERE id = ?",
                {id})
            .at(0);
    const Json receipt = TRY(streams_.append(
        client_, {row.text("stream"), Datum::of_text(row.text("text")), row.json("headers")},
        Clock::now() + limits::connect_wait_max));
    old_ids_[text_member(receipt, "id")] = id;
    return {};
  }

  std::optional<Trigger> reader_of(const std::string& stream, const std::string& group) const {
    for (Trigger& trigger : owner_.store.triggers.of_project(owner_.integration.project_id)) {
      const TriggerSource& source = trigger.fields->source;
      if (trigger.fields->integration_id == owner_.integration.id && source.stream == stream &&
          (source.consumer_group == group || group.contains(trigger.id)))
        return std::move(trigger);
    }
    return std::nullopt;
  }

  // The messages that the group had taken, and has neither acknowledged nor started a run for.
  std::set<std::int64_t> still_due(const QueueSource& source, const std::string& trigger_id) const {
    std::set<std::int64_t> ids;
    for (const Row& row : from_.query("SELECT id FROM pending WHERE stream = ? AND name = ?",
                                      {source.stream, source.group})) {
      if (!owner_.store.deliveries.has(trigger_id, owner_.environment,
                                       std::to_string(row.integer("id"))))
        ids.insert(row.integer("id"));
    }
    return ids;
  }

  // Gives the new group the old one's position: it reads up to there, and acknowledges each message
  // that the old group had finished with.
  Result<> place_group(const std::string& stream, const std::string& group, std::int64_t position) {
    const Trigger reader = reader_of(stream, group).value_or(Trigger());
    const QueueSource source{
        .stream = stream,
        .group = group,
        .claim_idle = reader.fields->source.claim_idle_ms.value_or(std::chrono::minutes(1))};
    TRY(streams_.remake(client_, source));
    const std::set<std::int64_t> due = still_due(source, reader.id);
    std::map<std::int64_t, std::string> to_release;
    auto left = static_cast<std::size_t>(from_.number(
        "SELECT COUNT(*) FROM messages WHERE stream = ? AND id <= ?", {stream, position}));
    while (left > 0) {
      const std::vector<Delivery> deliveries = TRY(streams_.fetch(
          client_, source, {std::min(left, limits::rows_per_commit_max), limits::queue_poll_wait}));
      if (deliveries.empty()) return fail("NATS did not give back the messages of {}", stream);
      for (const Delivery& delivery : deliveries) {
        const std::int64_t id = old_ids_.at(text_member(delivery.meta, "offset"));
        if (!to_release.contains(id)) --left;
        if (due.contains(id)) {
          to_release[id] = delivery.receipt;
        } else {
          TRY(nats_reader::acknowledge(client_, {delivery.receipt}));
        }
      }
    }
    for (const auto& [id, receipt] : to_release) TRY(nats_reader::release(client_, {receipt}));
    return {};
  }

  Database& from_;
  const QueueOwner& owner_;
  NatsClient client_;
  SharedStreams streams_;
  std::map<std::string, std::int64_t> old_ids_;  // by the new
};

}  // namespace

Result<std::size_t> move_queue(Database& from, const Json& settings, const QueueOwner& owner) {
  return QueueMove(from, settings, owner).run();
}

}  // namespace easel
