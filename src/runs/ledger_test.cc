#include "runs/ledger.h"

#include <gmock/gmock.h>

#include "base/temporary_folder_test.h"

namespace easel {
namespace {

TEST(Ledger, PrunesByAgeOnlyWhatHasEnded) {
  const TemporaryFolder folder;
  const auto store = Store::open(folder.path / "easel.db", [](bool) {
                       return std::string(Vault::key_bytes, 'k');
                     }).value();
  EventLoop loop;
  Committer committer(loop, *store);
  Events events;
  Ledger ledger(*store, committer, events, {.history_days = 30});
  const SharedSnapshot snapshot =
      Snapshots(*store)
          .of_unsaved("project", "flow", Json::object(), Canvas::starter(Kind::flow))
          .value();

  const auto add_run = [&](int days_old, RunRecord::Status status) {
    RunRecord run =
        ledger
            .create({.project_id = "project"}, *snapshot, start_of(nullptr, "trigger", "internal"))
            .value();
    run.status = status;
    run.created_at = wall_time() - std::chrono::days(days_old);
    if (run.has_ended()) run.ended_at = run.created_at;
    store->runs.remove(run);
    store->runs.save_snapshot(snapshot->id, snapshot->text);
    store->runs.add(run);
    return run.id;
  };
  const std::string old = add_run(31, RunRecord::Status::succeeded);
  const std::string recent = add_run(29, RunRecord::Status::failed);
  const std::string waiting = add_run(400, RunRecord::Status::waiting);

  ledger.prune_history();
  EXPECT_FALSE(store->runs.find(old));
  EXPECT_TRUE(store->runs.find(recent));
  EXPECT_TRUE(store->runs.find(waiting));
  EXPECT_EQ(store->runs.snapshot(snapshot->id), snapshot->text);
}

}  // namespace
}  // namespace easel
