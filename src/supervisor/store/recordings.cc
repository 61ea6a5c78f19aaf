#include "supervisor/store/recordings.h"

namespace easel {
namespace {

// The estimated size of the other columns and the indexes.
constexpr std::int64_t row_overhead_bytes = 500;

}  // namespace

std::int64_t Recordings::last_position() {
  return database_.number("SELECT COALESCE(MAX(position), 0) FROM recordings");
}

void Recordings::add(const Recording& recording, std::string_view content) {
  const std::string sealed = seal_bytes(content, recording.id);
  database_.insert("recordings",
                   {{"position", last_position() + std::ssize(sealed) + row_overhead_bytes},
                    {"id", recording.id},
                    {"project_id", recording.project_id},
                    {"route_id", recording.route_id},
                    {"environment", recording.environment},
                    {"revision", recording.ran.revision},
                    {"version", recording.ran.version},
                    {"method", recording.method},
                    {"status", recording.status},
                    {"started_at", recording.started_at},
                    {"duration_us", recording.duration.count()},
                    {"span_count", recording.span_count},
                    {"is_truncated", recording.is_truncated},
                    {"test_run_id", recording.test_run_id},
                    {"test_label", recording.test_label},
                    {"sealed_path", seal_bytes(recording.path, recording.id)},
                    {"sealed_content", sealed}});
}

bool Recordings::prune(Timestamp older_than, std::size_t bytes_max) {
  const auto drop_below = [&](const char* column, const SqlValue& bound) {
    const std::string sql = fmt::format(
        "DELETE FROM recordings WHERE position IN "
        "(SELECT position FROM recordings WHERE {0} < ? ORDER BY {0} LIMIT ?) RETURNING position",
        column);
    return database_.query(sql, {bound, limits::recordings_pruned_max}).size();
  };
  const std::size_t aged = drop_below("started_at", older_than);
  const std::size_t surplus =
      drop_below("position", last_position() - static_cast<std::int64_t>(bytes_max));
  return std::max(aged, surplus) == limits::recordings_pruned_max;
}

std::vector<Recording> Recordings::page(const RecordingFilter& filter, PageRequest page) {
  const auto read = [&](const Row& row) {
    return Recording{row.text("id"),
                     row.text("project_id"),
                     row.text("route_id"),
                     row.text("environment"),
                     {row.integer("revision"), row.integer("version")},
                     row.text("method"),
                     unseal_bytes(row.text("sealed_path"), row.text("id")),
                     row.integer("status"),
                     row.time("started_at"),
                     std::chrono::microseconds(row.integer("duration_us")),
                     row.integer("span_count"),
                     row.flag("is_truncated"),
                     row.text("test_run_id"),
                     row.text("test_label")};
  };
  // Only a plain comparison can use an index.
  const std::string sql = fmt::format(
      "SELECT id, project_id, route_id, environment, revision, version, method, sealed_path, "
      "status, started_at, duration_us, span_count, is_truncated, test_run_id, test_label FROM "
      "recordings "
      "WHERE {} AND {} AND ? IN ('', project_id) AND ? IN ('', environment) "
      "AND ? IN ('', CASE WHEN status < ? THEN 'success' ELSE 'failure' END) "
      "AND ? IN ('', CASE WHEN test_run_id = '' THEN 'live' ELSE 'test' END) AND ? IN ('', "
      "test_run_id) "
      "AND started_at BETWEEN ? AND ? ORDER BY started_at DESC, id DESC LIMIT ? OFFSET ?",
      filter.id.empty() ? "? = ''" : "id = ?", filter.route_id.empty() ? "? = ''" : "route_id = ?");
  return database_.all(read, sql,
                       {filter.id, filter.route_id, filter.project_id, filter.environment,
                        filter.outcome, Recording::first_failure_status, filter.source,
                        filter.test_run_id, filter.from, filter.to, page.limit(), page.offset()});
}

std::string Recordings::content(const Recording& recording) {
  const std::vector<Row> rows =
      database_.query("SELECT sealed_content FROM recordings WHERE id = ?", {recording.id});
  return unseal_bytes(rows.at(0).text("sealed_content"), recording.id);
}

}  // namespace easel
