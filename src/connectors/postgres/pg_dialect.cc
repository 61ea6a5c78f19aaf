#include "connectors/postgres/pg_dialect.h"

#include <utility>

#include "base/clock.h"
#include "base/limits.h"
#include "base/text.h"

namespace easel {
namespace {

// The names of a table's columns, from their numbers.
std::string names_of(std::string_view table, std::string_view numbers) {
  return fmt::format(
      "ARRAY(SELECT attname::text FROM unnest({1}) WITH ORDINALITY AS listed (number, place) "
      "JOIN pg_attribute ON attrelid = {0} AND attnum = number ORDER BY place)",
      table, numbers);
}

Statement about(const std::string& table, std::string sql) {
  return {std::move(sql), {Datum::of_text(quote_table(table))}};
}

bool can_hold(const Column& integers, std::int64_t number) {
  if (integers.type == "smallint") return std::in_range<std::int16_t>(number);
  return integers.type == "bigint" || std::in_range<std::int32_t>(number);
}

class PostgresDialect : public Dialect {
 public:
  std::string begin(std::string_view isolation) const override {
    return isolation.empty()
               ? "BEGIN"
               : "BEGIN ISOLATION LEVEL " + to_upper(replace_all(isolation, "_", " "));
  }

  // The server checks each value itself.
  Result<Datum> fit(const Column&, Datum value, Purpose) const override { return value; }

  // Only where it must be, since a comparison with a numeric cannot use an integer's index.
  std::string wider_type(const Column& column, std::span<const Datum> values) const override {
    if (column.type != "smallint" && column.type != "integer" && column.type != "bigint") return "";
    std::string type;
    for (const Datum& value : values) {
      const std::optional<std::int64_t> whole = parse_integer(trim(value.text));
      if (!whole && parse_number(trim(value.text))) return "numeric";
      if (whole && !can_hold(column, *whole)) type = "bigint";
    }
    return type;
  }

  std::string for_comparing(const Column&, const std::string& sql) const override { return sql; }
  std::string rounded_for(const Column&, const std::string& sql) const override { return sql; }

  std::string json_path(const std::string& column, const JsonPath& path, JsonAs as,
                        Bindings& bindings) const override {
    Json steps = Json::array();
    for (const auto& step : path)
      std::visit([&](const auto& name) { steps.push_back(name); }, step);
    const std::string mark = bindings.add(Datum::of(steps));
    if (as == JsonAs::value) return fmt::format("NULLIF({}::jsonb #> {}, 'null')", column, mark);
    std::string text = fmt::format("({}::jsonb #>> {})", column, mark);
    if (as == JsonAs::text) return text;
    return fmt::format("(CASE WHEN {0} ~ '^-?[0-9]+([.][0-9]+)?$' THEN {0}::numeric END)", text);
  }

  std::string is_in(const std::string& left, const std::string& json_list) const override {
    return fmt::format("{} = ANY({})", left, json_list);
  }

  std::string like_ignoring_case(const std::string& left,
                                 const std::string& pattern) const override {
    return fmt::format("{}::text ILIKE {}", left, pattern);
  }

  std::string differs(const Column* column, const std::string& left,
                      const std::string& right) const override {
    // These types have no equality.
    static constexpr std::array<std::string_view, 5> incomparable = {"json", "json[]", "point",
                                                                     "polygon", "xml"};
    if (column == nullptr || std::ranges::count(incomparable, column->type) == 0)
      return fmt::format("{} IS DISTINCT FROM {}", left, right);
    return fmt::format("{}::text IS DISTINCT FROM {}::{}::text", left, right, column->type);
  }

  std::string for_cursor(const std::string& expression) const override {
    return expression + "::text";
  }
  Datum from_cursor(const Json& value) const override {
    return {Datum::Type::verbatim, plain_text(value)};
  }

  Statement list_tables() const override {
    return {R"(
        SELECT CASE WHEN pg_table_is_visible(class.oid) THEN relname::text
                    ELSE nspname || '.' || relname END AS name
        FROM pg_class AS class JOIN pg_namespace AS space ON space.oid = relnamespace
        WHERE relkind IN ('r', 'p', 'v', 'm', 'f')
          AND nspname !~ '^pg_' AND nspname <> 'information_schema'
        ORDER BY 1)"};
  }

  Statement list_columns(const std::string& table) const override {
    return about(table, R"(
        SELECT attname AS name, format_type(atttypid, atttypmod) AS type,
               NOT attnotnull AS nullable, pg_get_expr(adbin, adrelid) AS "default",
               COALESCE(array_position(conkey, attnum), 0) AS key
        FROM pg_attribute
        LEFT JOIN pg_attrdef ON adrelid = attrelid AND adnum = attnum
        LEFT JOIN pg_constraint ON conrelid = attrelid AND contype = 'p'
        WHERE attrelid = to_regclass($1) AND attnum > 0 AND NOT attisdropped
        ORDER BY attnum)");
  }

  Statement list_foreign_keys(const std::string& table) const override {
    constexpr const char* sql = R"(
        SELECT {} AS columns, (SELECT relname FROM pg_class WHERE oid = confrelid) AS "refTable",
               {} AS "refColumns"
        FROM pg_constraint WHERE conrelid = to_regclass($1) AND contype = 'f' ORDER BY conname)";
    return about(
        table, fmt::format(sql, names_of("conrelid", "conkey"), names_of("confrelid", "confkey")));
  }

  Statement list_indexes(const std::string& table) const override {
    constexpr const char* sql = R"(
        SELECT relname AS name, {} AS columns, indisunique AS "unique"
        FROM pg_index JOIN pg_class ON oid = indexrelid
        WHERE indrelid = to_regclass($1) ORDER BY 1)";
    return about(table, fmt::format(sql, names_of("indrelid", "indkey")));
  }

  // A change that waits for a table holds up every query behind it.
  Statement before_migrating() const override {
    return {fmt::format("SET lock_timeout = {}",
                        Milliseconds(limits::migration_lock_wait_max).count())};
  }

  // EXECUTE takes several statements, and refuses those that end a transaction.
  std::vector<Statement> migrate(const std::string& script) const override {
    return {{"SELECT set_config('easel.migration', $1, true) IS NULL", {Datum::of_text(script)}},
            {"DO $$ BEGIN EXECUTE current_setting('easel.migration'); END $$"}};
  }

  std::optional<Statement> check_migrated() const override { return std::nullopt; }
};

}  // namespace

const Dialect& postgres_dialect() {
  static const PostgresDialect dialect;
  return dialect;
}

}  // namespace easel
