#include "supervisor/store/dead_letters.h"

#include "base/json_struct.h"
#include "base/text.h"

namespace easel {

DeadLetter DeadLetters::read(const Row& row) const {
  const Json letter = unseal(row.text("sealed_letter"), row.text("id"));
  return {row.text("id"),
          row.text("trigger_id"),
          parse_enum<Environment>(environment_names, row.text("environment")).value(),
          row.text("run_id"),
          row.integer("position"),
          row.time("failed_at"),
          row.text("broker_copy").empty()
              ? std::nullopt
              : std::optional(json_to<DeadLetterCopy>(row.json("broker_copy"))),
          json_to<QueueMessage>(letter.at("message")),
          text_member(letter, "error")};
}

void DeadLetters::save(const DeadLetter& letter) {
  const Json content = {{"message", json_of(letter.message)}, {"error", letter.error}};
  database_.save("dead_letters", {{"id", letter.id},
                                  {"trigger_id", letter.trigger_id},
                                  {"environment", name_of(letter.environment)},
                                  {"run_id", letter.run_id},
                                  {"position", letter.position},
                                  {"failed_at", letter.failed_at},
                                  {"broker_copy", letter.copy ? to_text(json_of(letter.copy)) : ""},
                                  {"sealed_letter", seal(content, letter.id)}});
}

void DeadLetters::remove(const std::string& id) {
  database_.query("DELETE FROM dead_letters WHERE id = ?", {id});
}

void DeadLetters::remove_of_run(const std::string& run_id) {
  database_.query("DELETE FROM dead_letters WHERE run_id = ?", {run_id});
}

void DeadLetters::hand_over(const std::string& run_id, const std::string& next_run_id) {
  database_.query("UPDATE dead_letters SET run_id = ? WHERE run_id = ?", {next_run_id, run_id});
}

std::optional<DeadLetter> DeadLetters::find(const std::string& id) {
  return database_.first([this](const Row& row) { return read(row); },
                         "SELECT * FROM dead_letters WHERE id = ?", {id});
}

std::vector<DeadLetter> DeadLetters::of_run(const std::string& run_id) {
  return database_.all([this](const Row& row) { return read(row); },
                       "SELECT * FROM dead_letters WHERE run_id = ? ORDER BY position", {run_id});
}

std::vector<std::string> DeadLetters::ids(const std::string& trigger_id, Environment environment,
                                          std::size_t count) {
  return database_.all([](const Row& row) { return row.text("id"); },
                       "SELECT id FROM dead_letters WHERE trigger_id = ? AND environment = ? "
                       "ORDER BY failed_at, position LIMIT ?",
                       {trigger_id, name_of(environment), count});
}

std::int64_t DeadLetters::count(const std::string& trigger_id, Environment environment) {
  return database_.number(
      "SELECT COUNT(*) FROM dead_letters WHERE trigger_id = ? AND environment = ?",
      {trigger_id, name_of(environment)});
}

std::int64_t DeadLetters::count_sole(const std::string& trigger_id) {
  return database_.number(
      "SELECT COUNT(*) FROM dead_letters WHERE trigger_id = ? AND broker_copy = ''", {trigger_id});
}

void DeadLetters::prune(const std::string& trigger_id, Environment environment, Timestamp before) {
  database_.query(
      "DELETE FROM dead_letters WHERE trigger_id = ? AND environment = ? AND failed_at < ? AND "
      "broker_copy <> ''",
      {trigger_id, name_of(environment), before});
}

}  // namespace easel
