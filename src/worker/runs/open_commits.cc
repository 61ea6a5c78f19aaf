#include "worker/runs/open_commits.h"

#include "runtime/connectors/sql/commits.h"

namespace easel {

Task<Result<>> settle_open_commits(const Library& library, JournalOutline& outline,
                                   JournalWriter& writer) {
  // It is a copy, since settling changes the outline's.
  const std::map<CallId, std::string> open_writes = outline.open_writes;
  for (const auto& [call, packed_mark] : open_writes) {
    if (packed_mark.empty()) continue;
    const auto mark = unpack<CommitMark>(packed_mark);
    const Result<Connector*> database = library.find_connector(mark.connection, Group::database);
    if (!database) continue;

    CommitStatus status = CO_TRY(co_await find_commit(static_cast<SqlDatabase&>(**database), mark));
    if (status.state == CommitStatus::State::unknown) continue;
    const bool is_committed = status.state == CommitStatus::State::committed;
    Settlement settlement{call, is_committed ? Outcome::done : Outcome::failed,
                          std::move(status.answer)};
    writer.add(settlement);
    outline.settle(std::move(settlement));
  }
  co_return Result<>();
}

}  // namespace easel
