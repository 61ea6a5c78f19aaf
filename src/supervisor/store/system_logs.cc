#include "supervisor/store/system_logs.h"

namespace easel {
namespace {

SystemLog read(const Row& row) {
  return {row.text("project_id"), row.text("environment"),   row.text("type"),
          row.text("level"),      row.text("resource_type"), row.text("resource_id"),
          row.text("message"),    row.json("detail"),        row.time("updated_at")};
}

}  // namespace

void SystemLogs::add(const SystemLog& entry) {
  const std::int64_t sequence =
      database_.number("SELECT COALESCE(MAX(sequence), 0) + 1 FROM system_logs");
  database_.insert("system_logs", {{"sequence", sequence},
                                   {"project_id", entry.project_id},
                                   {"environment", entry.environment},
                                   {"type", entry.type},
                                   {"level", entry.level},
                                   {"resource_type", entry.resource_type},
                                   {"resource_id", entry.resource_id},
                                   {"message", entry.message},
                                   {"detail", to_text(entry.detail)},
                                   {"updated_at", entry.updated_at},
                                   {"owner_id", entry.owner_id}});
}

void SystemLogs::replace(const SystemLog& entry) {
  database_.query("DELETE FROM system_logs WHERE resource_id = ? AND type = ?",
                  {entry.resource_id, entry.type});
  add(entry);
}

void SystemLogs::remove_resource(const std::string& resource_id) {
  database_.query("DELETE FROM system_logs WHERE resource_id = ?", {resource_id});
}

void SystemLogs::trim(const std::string& type, std::size_t count) {
  database_.query(
      "DELETE FROM system_logs WHERE type = ? AND sequence <= "
      "(SELECT sequence FROM system_logs WHERE type = ? ORDER BY sequence DESC LIMIT 1 OFFSET ?)",
      {type, type, count});
}

std::vector<SystemLog> SystemLogs::newest(const SystemLog& filter, std::int64_t count) {
  return database_.all(
      read,
      "SELECT * FROM system_logs WHERE project_id = ? AND environment IN ('', ?) AND ? IN ('', "
      "type) "
      "AND owner_id IN ('', ?) AND ? IN ('', level) AND ? IN ('', resource_id) ORDER BY sequence "
      "DESC LIMIT ?",
      {filter.project_id, filter.environment, filter.type, filter.owner_id, filter.level,
       filter.resource_id, count});
}

std::vector<SystemLog> SystemLogs::with_id(const SystemLog& filter, const std::string& id,
                                           std::int64_t count) {
  return database_.all(
      read,
      "SELECT * FROM system_logs WHERE project_id = ? AND ? IN ('', type) AND owner_id IN ('', ?) "
      "AND ? IN ('', level) AND REPLACE(detail, ?, '') <> detail ORDER BY sequence DESC LIMIT ?",
      {filter.project_id, filter.type, filter.owner_id, filter.level, to_text(Json(id)), count});
}

}  // namespace easel
