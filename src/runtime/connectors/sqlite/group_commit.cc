#include "runtime/connectors/sqlite/group_commit.h"

#include <span>

namespace easel {
namespace {

const std::atomic<bool> never{false};

Result<Rows> run_all(SqliteFile& file, const std::vector<Statement>& statements,
                     HelperThread::Abandoned abandoned) {
  Rows all;
  for (const Statement& statement : statements) all.append(TRY(file.run(statement, abandoned)));
  return all;
}

Result<> try_to_commit(SqliteFile& file, std::span<const std::shared_ptr<GroupedWrite>> writes) {
  TRY(file.run({"BEGIN IMMEDIATE"}, writes.front()->is_abandoned));
  for (const auto& write : writes) {
    write->rows = TRY(run_all(file, write->statements, write->is_abandoned));
    if (write->make_mark)
      write->mark_rows = TRY(run_all(file, write->make_mark(*write->rows), never));
  }
  for (const auto& write : writes) {
    write->may_be_committed = true;
    if (write->is_abandoned) return fail("the write was given up");
  }
  TRY(file.run({"COMMIT"}, never));
  return {};
}

Result<> commit(SqliteFile& file, std::span<const std::shared_ptr<GroupedWrite>> writes) {
  Result<> committed = try_to_commit(file, writes);
  file.roll_back();
  return committed;
}

}  // namespace

void commit_group(SqliteFile& file, const WriteGroup& group) {
  if (group.size() > 1 && commit(file, group)) return;
  for (const auto& write : group) {
    if (Result<> alone = commit(file, {&write, 1}); !alone)
      write->rows = Failure(std::move(alone.error()));
  }
}

}  // namespace easel
