#include "supervisor/store/journals.h"

#include "base/json_struct.h"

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

void Journals::append(RunRecord& run, std::string_view batch) {
  const std::string sealed = seal_bytes(batch, run.id);
  database_.insert("journal_batches", {{"run_id", run.id},
                                       {"number", run.batches++},
                                       {"generation", run.generation},
                                       {"sealed_entries", sealed}});
  run.bytes += stored_size(sealed);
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
