#include "supervisor/store/deliveries.h"

#include "base/json_struct.h"

namespace easel {

void Deliveries::add(const RunRecord& run, const QueueMessage& message) {
  database_.insert("deliveries", {{"trigger_id", run.trigger_id},
                                  {"environment", name_of(run.environment)},
                                  {"message_id", message.id},
                                  {"run_id", run.id},
                                  {"is_settled", false},
                                  {"sealed_message", seal(json_of(message), run.id)}});
}

bool Deliveries::has(const std::string& trigger_id, Environment environment,
                     const std::string& message_id) {
  return !database_
              .query(
                  "SELECT 1 FROM deliveries WHERE trigger_id = ? AND environment = ? AND "
                  "message_id = ?",
                  {trigger_id, name_of(environment), message_id})
              .empty();
}

std::vector<QueueMessage> Deliveries::unsettled(const std::string& run_id) {
  return database_.all(
      [&](const Row& row) {
        return json_to<QueueMessage>(unseal(row.text("sealed_message"), run_id));
      },
      "SELECT sealed_message FROM deliveries WHERE run_id = ? AND is_settled = 0 "
      "ORDER BY LENGTH(message_id), message_id",
      {run_id});
}

std::vector<Deliveries::Backlog> Deliveries::backlogs() {
  return database_.all(
      [](const Row& row) {
        return Backlog{row.text("trigger_id"), row.text("environment"), row.integer("messages")};
      },
      "SELECT trigger_id, environment, COUNT(*) AS messages FROM deliveries WHERE is_settled = 0 "
      "GROUP BY trigger_id, environment");
}

void Deliveries::settle(const std::string& run_id) {
  database_.query("UPDATE deliveries SET is_settled = 1 WHERE run_id = ?", {run_id});
}

void Deliveries::remove(const std::string& run_id) {
  database_.query("DELETE FROM deliveries WHERE run_id = ?", {run_id});
}

std::vector<std::string> Deliveries::ended_runs(const std::string& trigger_id,
                                                Environment environment) {
  return database_.all([](const Row& row) { return row.text("run_id"); },
                       "SELECT DISTINCT run_id FROM deliveries JOIN runs ON runs.id = run_id WHERE "
                       "deliveries.trigger_id = ? AND deliveries.environment = ? AND ended_at > 0",
                       {trigger_id, name_of(environment)});
}

}  // namespace easel
