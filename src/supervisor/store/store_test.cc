#include "supervisor/store/store.h"

#include <gmock/gmock.h>

#include "base/id.h"
#include "supervisor/store/migrate.h"
#include "supervisor/store/postgres_server_test.h"

namespace easel {
namespace {

using namespace std::string_literals;
using Status = RunRecord::Status;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

Store::FindKey key_of(char filler) {
  return [filler](bool) { return std::string(Vault::key_bytes, filler); };
}

std::vector<std::string> project_names(Store& store) {
  std::vector<std::string> names;
  for (const Project& project : store.projects.all()) names.push_back(project.name);
  return names;
}

class EachStore : public testing::TestWithParam<std::string> {
 protected:
  Result<std::unique_ptr<Store>> open(char key = 'k') {
    return url_.empty() ? Store::open(folder_.path / "easel.db", key_of(key))
                        : Store::open_shared(url_, key_of(key));
  }

  RunRecord add_run(Status status, std::string key = "") {
    const RunRecord run{.id = new_id(),
                        .serial = store_->runs.next_serial(),
                        .target_id = "target",
                        .idempotency_key = std::move(key),
                        .status = status,
                        .bytes = 100};
    store_->runs.add(run);
    return run;
  }

  TemporaryFolder folder_;
  std::string url_ = GetParam() == "SQLite" ? "" : PostgresServer::shared().create_database();
  std::unique_ptr<Store> store_ = open().value();
};

INSTANTIATE_TEST_SUITE_P(, EachStore, testing::Values("SQLite", "PostgreSQL"),
                         [](const auto& test) { return test.param; });

TEST_P(EachStore, HasEveryMigrationAndOpensAgain) {
  EXPECT_EQ(format_of(store_->database()), migration_assets().size());
  EXPECT_EQ(format_of(open().value()->database()), migration_assets().size());
}

TEST_P(EachStore, RefusesAnotherKeyAndANewerFormat) {
  EXPECT_THAT(open('x').error().message, HasSubstr("secret key"));
  store_->database().insert("schema_migrations",
                            {{"number", 999}, {"name", ""}, {"applied_at", 0}});
  EXPECT_THAT(open().error().message, HasSubstr("newer Easel"));
}

TEST_P(EachStore, KeepsAnyText) {
  for (const std::string& text : {"a\0b"s, "\1"s, "\1"s + "0", "it's ? $1 \\"s, "é😀"s, ""s}) {
    const Project project = store_->projects.create({.name = text});
    EXPECT_EQ(store_->projects.find(project.id).value().name, text);
  }
}

TEST_P(EachStore, SortsTextByItsBytes) {
  const std::string project = store_->projects.create({.name = "project"}).id;
  for (const char* name : {"b", "_", "B", "é", "a"})
    store_->items.save({.id = new_id(), .project_id = project, .name = name});
  std::string order;
  for (const Item& item : store_->items.of_project(project)) order += item.name;
  EXPECT_EQ(order, "B_abé");
}

TEST_P(EachStore, AnInnerRollbackLeavesTheOuterWrites) {
  Transaction outer = store_->begin();
  store_->projects.create({.name = "before"});
  {
    const Transaction inner = store_->begin();
    store_->projects.create({.name = "dropped"});
  }
  store_->projects.create({.name = "after"});
  outer.commit();
  EXPECT_THAT(project_names(*store_), ElementsAre("before", "after"));
}

TEST_P(EachStore, AFaultTakesBackTheWholeTransaction) {
  const auto write_duplicates = [&] {
    Transaction outer = store_->begin();
    store_->projects.create({.name = "twin"});
    store_->projects.create({.name = "twin"});
    {
      const Transaction rehearsal = store_->begin();
    }
    outer.commit();
  };
  EXPECT_THROW(write_duplicates(), StoreFault);
  EXPECT_THAT(project_names(*store_), IsEmpty());
}

TEST_P(EachStore, CountsChangesToDefinitionsOnly) {
  const std::int64_t before = store_->definition_changes();
  add_run(Status::queued);
  EXPECT_EQ(store_->definition_changes(), before);
  store_->projects.create({.name = "project"});
  EXPECT_GT(store_->definition_changes(), before);
}

TEST_P(EachStore, FindsARunByAKeyOfAnyLength) {
  for (const std::size_t bytes : {5, 50'000}) {
    RunRecord run = add_run(Status::queued, to_hex(random_bytes(bytes)));
    EXPECT_EQ(store_->runs.find_duplicate(run).value().id, run.id);
    run.idempotency_key += "x";
    EXPECT_FALSE(store_->runs.find_duplicate(run));
  }
}

TEST_P(EachStore, ListsAndSumsRuns) {
  RunRecord ended = add_run(Status::succeeded);
  ended.ended_at = wall_time();
  store_->runs.save_progress(ended);
  add_run(Status::held);
  add_run(Status::queued);
  EXPECT_EQ(store_->runs.page({.status = "queued"}, {}).size(), 2);
  EXPECT_EQ(store_->runs.bytes_of_prunable(Environment::development), 100);
  EXPECT_EQ((store_->runs.count_unfinished_by_status()[{Environment::development, "queued"}]), 2);
}

TEST_P(EachStore, DoesNotMarkARunAsPublishedOnceItHasMovedOn) {
  const RunRecord stays = add_run(Status::queued);
  const RunRecord as_read = add_run(Status::queued);
  RunRecord requeued = as_read;
  ++requeued.fence;
  store_->runs.save_progress(requeued);
  for (const RunRecord& run : {stays, as_read}) store_->runs.mark_published(run);
  EXPECT_EQ(store_->runs.count_published(), (RunCounts{{{stays.environment, ""}, 1}}));
  EXPECT_EQ(store_->runs.unpublished(10).at(0).id, as_read.id);
}

std::string code_of(const std::string& path) { return std::string(split_once(path, '=').second); }

TEST_P(EachStore, ASignInLinkWorksOnceAndExpires) {
  SignInLinks& links = store_->sign_in_links;
  const Timestamp start = wall_time();
  const std::string early = code_of(links.issue("one", start));
  const std::string late = code_of(links.issue("two", start));
  EXPECT_EQ(links.redeem(early, start + limits::sign_in_link_age_max - Milliseconds(1)), "one");
  EXPECT_EQ(links.redeem(early, start), std::nullopt);
  EXPECT_EQ(links.redeem(late, start + limits::sign_in_link_age_max), std::nullopt);
}

TEST_P(EachStore, TheOldestSignInLinkMakesRoom) {
  SignInLinks& links = store_->sign_in_links;
  const std::string first = code_of(links.issue("first"));
  const std::string second = code_of(links.issue("second"));
  for (std::size_t count = 2; count <= limits::sign_in_links_max; ++count) links.issue("more");
  EXPECT_EQ(links.redeem(first), std::nullopt);
  EXPECT_EQ(links.redeem(second), "second");
}

}  // namespace
}  // namespace easel
