#include "runtime/connectors/postgres/pg_rows.h"

#include <libpq-fe.h>

#include "base/limits.h"
#include "runtime/connectors/postgres/pg_values.h"

namespace easel {
namespace {

// PostgreSQL names a computed column after its function, so `SELECT setval(…), setval(…)` repeats
// a name that nobody chose. The later one gets its place added.
std::vector<std::string> column_names(const PGresult* result) {
  std::vector<std::string> names;
  std::set<std::string_view> computed;
  for (int i = 0; i < PQnfields(result); ++i) {
    const char* name = PQfname(result, i);
    const bool is_repeated = PQftable(result, i) == InvalidOid && !computed.insert(name).second;
    names.push_back(is_repeated ? fmt::format("{}_{}", name, i + 1) : name);
  }
  return names;
}

std::optional<std::string_view> cell_of(const PGresult* result, std::size_t index) {
  const auto column = static_cast<int>(index);
  if (PQgetisnull(result, 0, column) != 0) return std::nullopt;
  return std::string_view(PQgetvalue(result, 0, column), PQgetlength(result, 0, column));
}

}  // namespace

PgRowReader::PgRowReader(const PgTypes& types, const PGresult* first, std::size_t cursor_columns)
    : types_(types), writer_(column_names(first), cursor_columns) {
  oids_.reserve(PQnfields(first));
  for (int i = 0; i < PQnfields(first); ++i) {
    oids_.push_back(PQftype(first, i));
    if (!types.knows(oids_.back())) unknown_types_.insert(oids_.back());
  }
  find_types();
}

Result<> PgRowReader::add(const PGresult* result) {
  if (unknown_types_.empty()) {
    return writer_.add_row([&](std::size_t column, std::string& json) {
      return write_cell(column, cell_of(result, column), json);
    });
  }
  for (std::size_t column = 0; column < oids_.size(); ++column) {
    const std::optional<std::string_view> text = cell_of(result, column);
    // The finished row is longer still, by its names.
    waiting_bytes_ += text.value_or("null").size() + std::size(R"("":,)");
    waiting_cells_.emplace_back(text);
  }
  return waiting_bytes_ > limits::query_result_bytes_max ? result_too_large() : Result<>();
}

Result<Rows> PgRowReader::finish() {
  if (!waiting_cells_.empty()) find_types();
  for (std::size_t start = 0; start < waiting_cells_.size(); start += oids_.size()) {
    TRY(writer_.add_row([&](std::size_t column, std::string& json) {
      return write_cell(column, waiting_cells_[start + column], json);
    }));
  }
  return writer_.take();
}

void PgRowReader::find_types() {
  column_types_.resize(oids_.size());
  std::ranges::transform(oids_, column_types_.begin(),
                         [&](unsigned oid) { return types_.find(oid); });
}

bool PgRowReader::write_cell(std::size_t column, std::optional<std::string_view> text,
                             std::string& json) {
  if (text) return append_pg_value(types_, column_types_[column], *text, json);
  json += "null";
  return false;
}

}  // namespace easel
