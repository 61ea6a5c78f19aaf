#include "supervisor/store/journals.h"

#include "base/json_struct.h"
#include "model/journal/heap_format/heap_rows.h"

namespace easel {
namespace {

// An estimate that adds the row's keys, and the room that pages leave unused.
std::int64_t stored_size(const std::string& sealed) { return (std::ssize(sealed) * 21 / 20) + 200; }

}  // namespace

void Journals::put_start(RunRecord& run, const RunStart& start) {
  put_value(run, "start", json_of(start));
}

Result<RunStart> Journals::start(const RunRecord& run) {
  return json_to<RunStart>(TRY(value(run, "start")));
}

void Journals::put_output(RunRecord& run, const std::string& output) {
  put_value(run, "output", output);
}

Result<std::string> Journals::output(const RunRecord& run) {
  return plain_text(TRY(value(run, "output")));
}

void Journals::put_value(RunRecord& run, const std::string& name, const Json& value) {
  const std::string sealed = seal(value, run.id);
  database_.insert("run_values", {{"run_id", run.id}, {"name", name}, {"sealed_value", sealed}});
  run.bytes += stored_size(sealed);
}

Result<Json> Journals::value(const RunRecord& run, const std::string& name) {
  const std::vector<Row> rows = database_.query(
      "SELECT sealed_value FROM run_values WHERE run_id = ? AND name = ?", {run.id, name});
  if (rows.empty()) return Json();
  return parse_own_json(TRY(try_unseal(rows.front().text("sealed_value"), run.id)));
}

void Journals::put_doubts(RunRecord& run, const std::vector<Doubt>& doubts) {
  database_.query("DELETE FROM run_values WHERE run_id = ? AND name = 'doubts'", {run.id});
  if (!doubts.empty()) put_value(run, "doubts", json_of(doubts));
  run.doubts = std::ssize(doubts);
}

Result<std::vector<Doubt>> Journals::doubts(const RunRecord& run) {
  if (run.doubts == 0) return {};
  const Json stored = TRY(value(run, "doubts"));
  return stored.is_null() ? doubts_of_heap_journal(TRY(read(run)).back())
                          : json_to<std::vector<Doubt>>(stored);
}

void Journals::append(RunRecord& run, const JournalBatch& batch) {
  if (!batch.entries.empty()) put_entries(run, run.generation, batch.entries);
  for (const auto& [page, rows] : batch.rows_by_page) {
    const std::string sealed = seal_bytes(rows, run.id);
    database_.insert(
        "run_steps",
        {{"run_id", run.id}, {"page", page}, {"batch", run.batches}, {"sealed_rows", sealed}});
    run.bytes += stored_size(sealed);
  }
  ++run.batches;
  run.step_count = std::max(run.step_count, batch.step_count);
  add_usage(run.usage, batch.usage);
}

void Journals::put_entries(RunRecord& run, std::int64_t generation, std::string_view entries) {
  const std::string sealed = seal_bytes(entries, run.id);
  database_.insert("journal_batches", {{"run_id", run.id},
                                       {"number", run.batches},
                                       {"generation", generation},
                                       {"sealed_entries", sealed}});
  run.bytes += stored_size(sealed);
}

Result<> Journals::copy(const RunRecord& source, RunRecord& run) {
  const std::vector<Batches> generations = TRY(read(source));
  for (std::size_t generation = 0; generation < generations.size(); ++generation) {
    for (const std::string& entries : generations[generation]) {
      put_entries(run, static_cast<std::int64_t>(generation), entries);
      ++run.batches;
    }
  }
  return {};
}

Result<std::vector<StepRow>> Journals::rows(const RunRecord& run, std::int64_t first,
                                            std::int64_t end) {
  std::map<std::int64_t, StepRow> latest;
  if (first >= end) return {};
  for (const Row& stored :
       database_.query("SELECT sealed_rows FROM run_steps WHERE run_id = ? AND page BETWEEN ? AND "
                       "? ORDER BY page, batch",
                       {run.id, first / step_rows_per_page, (end - 1) / step_rows_per_page})) {
    for (StepRow& row : unpack_rows(TRY(try_unseal(stored.text("sealed_rows"), run.id)))) {
      if (row.index >= first && row.index < end) latest[row.index] = std::move(row);
    }
  }
  std::vector<StepRow> rows;
  rows.reserve(latest.size());
  for (auto& [index, row] : latest) rows.push_back(std::move(row));
  return rows;
}

Result<std::vector<Batches>> Journals::read(const RunRecord& run) {
  std::vector<Batches> generations(run.generation + 1);
  for (const Row& row : database_.query("SELECT generation, sealed_entries FROM journal_batches "
                                        "WHERE run_id = ? ORDER BY number",
                                        {run.id})) {
    generations.at(row.integer("generation"))
        .push_back(TRY(try_unseal(row.text("sealed_entries"), run.id)));
  }
  return generations;
}

}  // namespace easel
