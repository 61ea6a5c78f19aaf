#include "supervisor/triggers/queue_consumer.h"

#include <algorithm>

#include "base/id.h"
#include "base/log.h"
#include "base/text.h"
#include "model/queues/delivery_json.h"
#include "model/journal/history.h"
#include "supervisor/triggers/scheduler.h"
#include "protocol/protocol.h"

namespace easel {
namespace {

// A message that is never committed must not spin. It falls due in the middle of a poll, since NATS
// 2.9 holds one back for its whole claimIdleMs if it falls due as a poll ends.
constexpr Milliseconds release_delay = Milliseconds(limits::queue_poll_wait) * 3 / 2;

bool has_doubt(const History& history) {
  return std::ranges::any_of(history.steps(),
                             [](const auto& step) { return step.second.is_in_doubt; });
}

std::size_t size_of(const Json& message) { return text_member(message, "text").size(); }

// It may be called again after a failure, and then sends only those that the broker lacks.
Task<Result<>> keep_dead_letters(QueueConsumer::Parts parts, QueueLink link, std::string run_id,
                                 Json messages, std::string error) {
  std::vector<DeadLetter> letters = parts.store.dead_letters.of_run(run_id);
  if (letters.empty()) {
    const Timestamp now = wall_time();
    for (Json& message : messages) {
      letters.push_back({new_id(), link.trigger.id, link.environment, run_id, std::ssize(letters),
                         now, Json(), std::move(message), error});
    }
  }
  std::erase_if(letters, [](const DeadLetter& letter) { return !letter.copy.is_null(); });
  if (letters.empty()) co_return Result<>();

  Json request = {{"error", error}};
  for (const DeadLetter& letter : letters) request["messages"].push_back(letter.message);
  const Json copies = CO_TRY(co_await link.ask(parts.workers, "dead_letter", std::move(request)));
  CO_TRY(co_await parts.committer.commit([&] {
    for (std::size_t i = 0; i < letters.size(); ++i) {
      letters[i].copy = copies.at(i);
      parts.store.dead_letters.save(letters[i]);
    }
    parts.store.dead_letters.prune(link.trigger.id, link.environment,
                                   wall_time() - limits::read_message_age_max);
    return Result<Json>();
  }));
  co_return Result<>();
}

}  // namespace

Task<Result<Json>> QueueLink::ask(Workers& workers, std::string action, Json arguments) const {
  merge_members(arguments, address);
  arguments["action"] = std::move(action);
  arguments["projectId"] = trigger.project_id;
  Json answer = CO_TRY(co_await workers.ask(environment, message::queue, std::move(arguments)));
  co_return decode_answer(std::move(answer));
}

QueueConsumer::QueueConsumer(Parts parts, QueueLink link)
    : parts_(parts),
      link_(std::move(link)),
      listener_(parts.events, "", [this](const std::string&, const Json& event) {
        if (run_ended_ && event.at("type") == "run" &&
            text_member(member(event, "target"), "id") == link_.trigger.target_id())
          run_ended_->set();
      }) {
  consuming_.spawn(consume());
}

void QueueConsumer::stop() {
  consuming_.cancel();
  Json errand = {{"action", "release"}, {"messages", taken_}, {"endsFetch", true}};
  merge_members(errand, link_.address);
  parts_.workers.notify(link_.environment, message::queue, std::move(errand));
}

Task<> QueueConsumer::consume() {
  co_await yield(parts_.loop);
  for (Milliseconds delay{};;) {
    Result<> turn;
    try {
      turn = co_await take_turn();
    } catch (const std::exception& error) {
      turn = fail("{}", error.what());
    }
    if (turn) {
      co_await note_holdup("");
      delay = {};
      continue;
    }
    if (turn.error().code == ErrorCode::not_found) co_return co_await disable(turn.error().message);
    if (delay == Milliseconds())
      log::warn("The trigger {} is held up, and keeps trying: {}", to_text(link_.trigger.name),
                turn.error().message);
    co_await note_holdup(turn.error().message);
    delay = std::clamp<Milliseconds>(delay * 2, Milliseconds(250), limits::outage_delay_max);
    co_await sleep(parts_.loop, delay);
  }
}

// In the store, since in a cluster any node may be asked.
Task<> QueueConsumer::note_holdup(std::string reason) {
  if (holdup_ == reason) co_return;
  const Result<Json> noted = co_await parts_.committer.commit([&] {
    parts_.store.triggers.set_holdup(link_.trigger.id, link_.environment, reason);
    return Result<Json>();
  });
  if (noted) holdup_ = std::move(reason);
}

Milliseconds QueueConsumer::poll_wait() const {
  const bool is_a_file = member(link_.address.at("integration"), "settings").contains("path");
  // A first poll is short, since its end shows that the trigger is not held up.
  return is_a_file && holdup_ == "" ? limits::embedded_poll_wait : limits::queue_poll_wait;
}

Task<Result<>> QueueConsumer::take_turn() {
  Event& run_ended = run_ended_.emplace(parts_.loop);
  CO_TRY(co_await settle_ended_runs());
  if (parts_.store.runs.count_unfinished(link_.trigger.id, link_.environment) >=
      setting("concurrency")) {
    co_await wait_until(parts_.loop, run_ended, Clock::now() + limits::queue_poll_wait);
    co_return Result<>();
  }
  CO_TRY(co_await gather());

  std::vector<Json> batch;
  std::size_t bytes = 0;
  for (const Json& message : taken_) {
    if (!batch.empty() && (std::ssize(batch) == setting("batchSize") ||
                           std::cmp_greater(bytes + size_of(message), setting("maxBytes"))))
      break;
    bytes += size_of(message);
    batch.push_back(message);
  }
  if (batch.empty()) co_return Result<>();
  CO_TRY(co_await parts_.committer.commit([&] { return start_run(without_started(batch)); }));
  for (const Json& message : batch) taken_ids_.erase(text_member(message, "id"));
  taken_.erase(taken_.begin(), taken_.begin() + std::ssize(batch));
  taken_bytes_ -= bytes;
  co_return Result<>();
}

Task<Result<>> QueueConsumer::settle_ended_runs() {
  Store& store = parts_.store;
  const bool is_manual = text_member(link_.trigger.fields, "commitMode") == "manual";
  for (const std::string& id : store.deliveries.ended_runs(link_.trigger.id, link_.environment)) {
    const RunRecord run = store.runs.find(id).value();
    const bool has_failed = run.status == RunRecord::Status::failed;
    // Messages that came back would make a write that is in doubt again.
    if (!is_manual || (has_failed && has_doubt(History(store.journals.read(run).back())))) {
      CO_TRY(co_await settle_messages(parts_, link_, id,
                                      has_failed ? std::optional(run.error) : std::nullopt));
    } else if (Json left = {{"messages", store.deliveries.unsettled(id)}};
               !left["messages"].empty()) {
      left["delayMs"] = release_delay.count();
      CO_TRY(co_await link_.ask(parts_.workers, "release", std::move(left)));
    }
    CO_TRY(co_await parts_.committer.commit([&] {
      store.deliveries.remove(id);
      return Result<Json>();
    }));
  }
  co_return Result<>();
}

// Ends once a batch is full, its wait is over, or a poll has brought nothing to wait with.
Task<Result<>> QueueConsumer::gather() {
  const Milliseconds wait_max(
      setting("maxWaitMs") == 0 ? 0 : std::max<std::int64_t>(setting("maxWaitMs"), 1000));
  std::optional<Instant> closes_at;
  while (std::ssize(taken_) < setting("batchSize") &&
         std::cmp_less(taken_bytes_, setting("maxBytes"))) {
    if (!taken_.empty() && !closes_at) closes_at = Clock::now() + wait_max;
    if (closes_at && Clock::now() >= *closes_at) break;
    if (!is_prepared_) CO_TRY(co_await link_.ask(parts_.workers, "prepare"));
    const Clock::duration wait =
        std::min<Clock::duration>(closes_at.value_or(Instant::max()) - Clock::now(), poll_wait());
    Json request = {{"count", setting("batchSize") - std::ssize(taken_)},
                    {"waitMs", std::chrono::ceil<Milliseconds>(wait).count()},
                    {"isFirst", !is_prepared_}};
    Json messages = CO_TRY(co_await link_.ask(parts_.workers, "fetch", std::move(request)));
    is_prepared_ = true;
    messages = CO_TRY(co_await without_repeats(std::move(messages)));
    for (Json& message : messages) {
      if (parts_.store.deliveries.has(link_.trigger.id, link_.environment, message) ||
          !taken_ids_.insert(text_member(message, "id")).second)
        continue;
      taken_bytes_ += size_of(message);
      message["meta"]["receivedAt"] = to_iso(wall_time());
      taken_.push_back(std::move(message));
    }
    if (taken_.empty()) break;
  }
  co_return Result<>();
}

// Drops those that NATS has sent again after their acknowledgement, and acknowledges them anew.
Task<Result<Json>> QueueConsumer::without_repeats(Json messages) {
  if (messages.empty() || !messages.front().contains("position")) co_return messages;
  Acknowledgements& acknowledgements = parts_.store.acknowledgements;
  std::map<std::string, Acknowledgement> newest =
      acknowledgements.newest(link_.trigger.id, link_.environment);

  Json others = Json::array();
  for (Json& message : messages) {
    const std::string consumer = text_member(message.at("position"), "consumer");
    const std::int64_t sequence = integer_member(message.at("position"), "sequence");
    // A consumer whose count has gone back was made anew, and repeats messages on purpose.
    if (newest.contains(consumer) && sequence <= newest.at(consumer).consumer_sequence) {
      newest.erase(consumer);
      CO_TRY(co_await parts_.committer.commit([&] {
        acknowledgements.remove(link_.trigger.id, link_.environment, consumer);
        return Result<Json>();
      }));
    }
    if (newest.contains(consumer) && text_member(message, "id") == newest.at(consumer).message_id) {
      Json request = {{"messages", Json::array({std::move(message)})}};
      CO_TRY(co_await link_.ask(parts_.workers, "settle", std::move(request)));
    } else {
      others.push_back(std::move(message));
    }
  }
  co_return others;
}

// Another node may have had them too, or a commit that seemed to fail has happened.
std::vector<Json> QueueConsumer::without_started(std::vector<Json> batch) const {
  std::erase_if(batch, [&](const Json& message) {
    return parts_.store.deliveries.has(link_.trigger.id, link_.environment, message);
  });
  return batch;
}

Result<Json> QueueConsumer::start_run(const std::vector<Json>& batch) {
  if (batch.empty()) return Json();
  const Trigger& trigger = link_.trigger;
  Json start = start_of(Json::array(), "trigger", trigger.type());
  start["events"].clear();
  start["hasConnection"] = true;
  for (const Json& message : batch) {
    if (message.contains("binary"))
      start["binary"][std::to_string(start["input"].size())] = message.at("binary");
    start["input"].push_back(data_of(message));
    start["events"].push_back({{"id", message.at("id")}, {"source", trigger.type()}});
    merge_members(start["events"].back(), message.at("meta"));
  }
  if (batch.size() == 1) start["input"] = Json(start["input"].front());

  const std::optional<Item> target = armed_target(
      parts_.store, parts_.store.triggers.find(trigger.id).value_or(Trigger()), link_.environment);
  if (!target) return fail("it has been switched off");
  const SharedSnapshot snapshot = TRY(parts_.snapshots.of(*target, link_.environment));
  const RunRecord run =
      TRY(parts_.ledger.create({.project_id = trigger.project_id,
                                .environment = link_.environment,
                                .started_by = "trigger " + trigger.name,
                                .trigger_id = trigger.id,
                                .attempts_max = setting("maxAttempts"),
                                .retry_delay = Milliseconds(setting("retryDelayMs"))},
                               *snapshot, start));
  for (const Json& message : batch) parts_.store.deliveries.add(run, message);
  return Json();
}

Task<> QueueConsumer::disable(std::string reason) {
  log::error("The trigger {} is switched off: {}", to_text(link_.trigger.name), reason);
  std::ignore = co_await parts_.committer.insist([&] {
    if (std::optional<Trigger> trigger = parts_.store.triggers.find(link_.trigger.id)) {
      // What happens to a draft's source must not stop production.
      if (link_.environment == Environment::production) trigger->fields["active"] = false;
      trigger->fields["devActive"] = false;
      trigger->disabled_reason = reason;
      parts_.store.triggers.save(*trigger);
    }
    return Result<Json>();
  });
}

Task<Result<>> settle_messages(QueueConsumer::Parts parts, QueueLink link, std::string run_id,
                               std::optional<std::string> error) {
  Json request = {{"messages", parts.store.deliveries.unsettled(run_id)}};
  if (request["messages"].empty()) co_return Result<>();
  if (error) CO_TRY(co_await keep_dead_letters(parts, link, run_id, request["messages"], *error));
  CO_TRY(co_await link.ask(parts.workers, "settle", request));
  CO_TRY(co_await parts.committer.commit([&] {
    parts.store.deliveries.settle(run_id);
    parts.store.acknowledgements.add(link.trigger.id, link.environment, request["messages"]);
    return Result<Json>();
  }));
  co_return Result<>();
}

}  // namespace easel
