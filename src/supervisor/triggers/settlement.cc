#include "supervisor/triggers/settlement.h"

#include "base/id.h"

namespace easel {
namespace {

// The delay keeps a message that is never committed from coming back in a tight loop. It ends in
// the middle of a poll, since NATS 2.9 holds a message back for its whole claimIdleMs if it falls
// due as a poll ends.
constexpr Milliseconds release_delay = Milliseconds(limits::queue_poll_wait) * 3 / 2;

// It may be called again after a failure, and then sends only those that the broker lacks.
Task<Result<>> keep_dead_letters(QueueServices services, const QueueLink& link, std::string run_id,
                                 std::vector<QueueMessage> messages, std::string error) {
  std::vector<DeadLetter> letters = CO_TRY(co_await services.sessions.read(
      [run_id](Session& session) { return session.store().dead_letters.of_run(run_id); }));
  if (letters.empty()) {
    const Timestamp now = wall_time();
    for (QueueMessage& message : messages) {
      letters.push_back({new_id(), link.trigger.id, link.environment, run_id, std::ssize(letters),
                         now, std::nullopt, std::move(message), error});
    }
  }
  std::erase_if(letters, [](const DeadLetter& letter) { return letter.copy.has_value(); });
  if (letters.empty()) co_return Result<>();

  SendDeadLetters request{.queue = link.address, .error = error};
  for (const DeadLetter& letter : letters) request.messages.push_back(letter.message);
  const auto copies = CO_TRY(co_await services.workers.ask(link.environment, request));
  for (std::size_t i = 0; i < letters.size(); ++i) letters[i].copy = copies.at(i);
  co_return co_await services.runs.committer().commit(
      [letters = std::move(letters)](Session& session) {
        DeadLetters& stored = session.store().dead_letters;
        for (const DeadLetter& letter : letters) stored.save(letter);
        stored.prune(letters.front().trigger_id, letters.front().environment,
                     wall_time() - limits::read_message_age_max);
      });
}

Task<Result<>> settle(QueueServices services, const QueueLink& link, std::string run_id,
                      std::vector<QueueMessage> messages, std::optional<std::string> error) {
  if (messages.empty()) co_return Result<>();
  if (error) CO_TRY(co_await keep_dead_letters(services, link, run_id, messages, *error));
  CO_TRY(co_await services.workers.ask(link.environment,
                                       AcknowledgeMessages{link.address, receipts_of(messages)}));
  co_return co_await services.runs.committer().commit(
      [run_id, trigger_id = link.trigger.id, environment = link.environment,
       messages = std::move(messages)](Session& session) {
        session.store().deliveries.settle(run_id);
        session.store().acknowledgements.add(trigger_id, environment, messages);
      });
}

struct EndedRun {
  std::vector<QueueMessage> unsettled;
  std::optional<std::string> error;  // if it has failed
  bool has_doubt = false;
};

EndedRun read_ended_run(Store& store, const std::string& id) {
  const RunRecord run = store.runs.find(id).value();
  EndedRun ended{store.deliveries.unsettled(id)};
  if (run.status != RunRecord::Status::failed) return ended;
  ended.error = run.error;
  ended.has_doubt = run.doubts > 0;
  return ended;
}

}  // namespace

Task<Result<>> settle_messages(QueueServices services, QueueLink link, std::string run_id,
                               std::optional<std::string> error) {
  std::vector<QueueMessage> messages = CO_TRY(co_await services.sessions.read(
      [run_id](Session& session) { return session.store().deliveries.unsettled(run_id); }));
  co_return co_await settle(services, link, run_id, std::move(messages), std::move(error));
}

Task<Result<>> settle_ended_runs(QueueServices services, QueueLink link,
                                 std::vector<std::string> run_ids) {
  const bool is_manual = link.trigger.fields->commit_mode == "manual";
  for (const std::string& id : run_ids) {
    EndedRun run = CO_TRY(co_await services.sessions.read(
        [id](Session& session) { return read_ended_run(session.store(), id); }));
    // A run with a write in doubt is settled even in manual mode, since redelivered messages would
    // repeat that write.
    if (!is_manual || run.has_doubt) {
      CO_TRY(co_await settle(services, link, id, std::move(run.unsettled), run.error));
    } else if (!run.unsettled.empty()) {
      CO_TRY(co_await services.workers.ask(
          link.environment,
          ReleaseMessages{link.address, receipts_of(run.unsettled), release_delay}));
    }
    CO_TRY(co_await services.runs.committer().commit(
        [id](Session& session) { session.store().deliveries.remove(id); }));
  }
  co_return Result<>();
}

}  // namespace easel
